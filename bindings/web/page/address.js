// The address bar and the browser's history.
//
// The address holds the link of the work on screen, so a bookmark opens that work. An edit replaces the history's present
// entry, and opening other work adds one. Each entry also has the work itself as its state, so that Back returns even to
// work that has no link. An entry with no state is one that the user has just come to, by a link or by typing.

/** @typedef {import("./store.js").Work} Work */
/** @typedef {import("./terrakiln.js").Viewer} Viewer */
/** @typedef {{work?: Work, isHeld: boolean}} Entry */

/** What comes before a recipe's code in a link. */
const LINK_PREFIX = "#recipe=";
/** Matches a link to a recipe, or just its fragment, and captures the code. The `=` may have been escaped. */
const LINK_PATTERN = /^(?:https?:\S*)?#recipe(?:=|%3D)(\S*)$/i;
/** The least time between two changes of the address, in milliseconds. Safari allows a hundred in thirty seconds. */
const WRITE_INTERVAL = 400;
/** An entry holds no work of more bytes than this. Safari's limit is two mebibytes. */
const MAX_ENTRY_BYTES = 1 << 20;

/**
 * The code of a link to a recipe, if the text is one.
 * @param {string} text
 */
export function codeIn(text) {
  return LINK_PATTERN.exec(text)?.[1];
}

/** @param {string} code */
export function linkTo(code) {
  return location.origin + location.pathname + LINK_PREFIX + code;
}

/** @returns {Entry | null} */
function presentEntry() {
  return history.state;
}

/** Makes the next load of this page open its recipe without running it, in case that is what stopped it. */
export function holdAfterReload() {
  history.replaceState({ ...presentEntry(), isHeld: true }, "");
}

/** Keeps the address in step with the work on screen, and the work in step with the address. */
export class Address {
  /** Whether the viewer has yet to deal with the present entry. Until it has, what it shows belongs to another. */
  isFollowing = false;
  /** Whether the next work to be shown needs a new entry. */
  isOtherWork = false;
  /** Whether the work came from the present address, whose text is then left as it is until the work is edited. */
  cameFromAddress = false;
  /** Whether the work is not to run until it is edited. */
  isHeld = false;
  /** Whether the work that the viewer is now opening is to be held. */
  holdsNext = false;
  /**
   * The work that has yet to be written to the history, and the code of its link.
   * @type {{work: Work, code: string | undefined} | undefined}
   */
  pending;
  /** Whether the address was changed too recently to be changed again. */
  isResting = false;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** The work of the present entry, if it has any. */
  work() {
    return presentEntry()?.work;
  }

  /** Follows the address now, unless the page has only been reloaded, and whenever it changes. */
  start() {
    addEventListener("popstate", () => this.follow());
    const entry = presentEntry();
    if (!entry) return this.follow();
    this.cameFromAddress = true;
    this.isHeld = entry.isHeld;
    if (entry.isHeld) this.viewer.hold();
  }

  /** Has the viewer open what the present entry holds. */
  follow() {
    this.pending = undefined;
    this.isOtherWork = false;
    const entry = presentEntry();
    const code = codeIn(location.hash);
    this.isFollowing = Boolean(entry?.work) || code !== undefined;
    if (entry?.work) {
      this.holdsNext = entry.isHeld;
      this.viewer.revisit(entry.work);
      if (entry.isHeld) this.viewer.hold();
    } else if (code !== undefined) {
      this.viewer.link(code);
    } else if (entry) {
      this.viewer.say("This work was too long for the browser's history. Undo may bring it back.");
    }
  }

  /**
   * Acts on the user's answer about a heavy link: "run", "open", or anything else for neither.
   * @param {string} code
   * @param {string} answer
   */
  answer(code, answer) {
    this.holdsNext = answer === "open";
    if (answer === "run" || answer === "open") this.viewer.agreedLink(code, answer === "run");
    else this.noteFollowed();
  }

  noteFollowed() {
    this.isFollowing = false;
    this.holdsNext = false;
  }

  /** Notes that other work is replacing that on screen. Unless it came from the address, it gets an entry of its own. */
  noteOtherWork() {
    this.write();
    this.isOtherWork = !this.isFollowing;
    this.cameFromAddress = this.isFollowing;
    this.isHeld = this.holdsNext;
  }

  /**
   * Puts the work on screen in the address, at once or when the address has rested.
   * @param {Work} work
   * @param {string | undefined} code
   */
  show(work, code) {
    if (this.isFollowing) return;
    this.pending = { work, code };
    if (!this.isResting) this.writeAndRest();
  }

  writeAndRest() {
    this.isResting = Boolean(this.pending);
    if (!this.pending) return;
    this.write();
    setTimeout(() => this.writeAndRest(), WRITE_INTERVAL);
  }

  /** Writes any pending work to the history. */
  write() {
    if (!this.pending) return;
    const { work, code } = this.pending;
    this.pending = undefined;
    if (work.unsaved) {
      this.cameFromAddress = false;
      this.isHeld = false;
    }
    const bytes = [...work.files.values()].reduce((sum, file) => sum + file.length, 0);
    /** @type {Entry} */
    const entry = { work: bytes <= MAX_ENTRY_BYTES ? work : undefined, isHeld: this.isHeld };
    const fragment = this.cameFromAddress ? location.hash : code ? LINK_PREFIX + code : "";
    const url = location.pathname + location.search + fragment;
    if (this.isOtherWork) history.pushState(entry, "", url);
    else history.replaceState(entry, "", url);
    this.isOtherWork = false;
  }
}
