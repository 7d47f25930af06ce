// The viewer's page. It loads the module and runs the viewer on the canvas, and does for it what a desktop would:
// it picks and downloads files, keeps unsaved work, and reaches the clipboard. It also gives scripts `terrakiln.run`.

import { Address, codeIn, holdAfterReload, linkTo } from "./address.js";
import { byId, compile, copy, element, findAdapter, messageOf, onClick, whyNoAdapter } from "./common.js";
import { MAX_BYTES, download, read, readDropped } from "./files.js";
import { Keyboard } from "./keyboard.js";
import { Store } from "./store.js";
import init, { Run, Viewer } from "./terrakiln.js";

/** @typedef {import("./store.js").Work} Work */

const canvas = element("canvas", HTMLCanvasElement);
const picker = element("picker", HTMLInputElement);
const heavyDialog = element("heavy", HTMLDialogElement);
const bar = element("loading", HTMLProgressElement);
/**
 * The loading of the module, once that has begun.
 * @type {Promise<unknown> | undefined}
 */
let loading;
/**
 * Where work is kept, unless the browser allows no storage.
 * @type {Store | undefined}
 */
let store;
/**
 * The work on screen, as the viewer last gave it.
 * @type {Work | undefined}
 */
let work;
/**
 * The id of the offer that is being restored. It is deleted once its work has been kept as this tab's own.
 * @type {string | undefined}
 */
let restoring;

/** Loads the module, however often it is called, only once. */
function load() {
  loading ??= compile(bar).then((module) => init({ module_or_path: module }));
  return loading;
}

/**
 * Runs a recipe's text, with no effect on the viewer, and returns its summary.
 * @param {string} recipe
 * @param {{backend?: "auto" | "gpu" | "cpu", signal?: AbortSignal}} options
 * @returns {Promise<object>}
 */
async function run(recipe, { backend = "auto", signal } = {}) {
  if (typeof recipe !== "string") throw new TypeError("give a recipe's text");
  await load();
  signal?.throwIfAborted();
  const running = new Run();
  signal?.addEventListener("abort", () => running.cancel());
  return JSON.parse(await running.summary(recipe, String(backend)));
}

/**
 * Covers the viewer with a message that says why it cannot go on.
 * @param {string} message
 */
function stop(message) {
  const hasRecipe = Boolean(work && store);
  byId("notice").textContent = message + (hasRecipe ? "\nYour recipe is kept in this browser." : "");
  byId("cover").hidden = false;
  byId("remedies").hidden = !work;
  bar.hidden = true;
}

/**
 * The object whose methods answer the viewer's requests. `Request` in src/viewer/state/page.rs says what each is for.
 * @param {Viewer} viewer
 * @param {Address} address
 * @param {Keyboard} keyboard
 */
function pageFor(viewer, address, keyboard) {
  /** @param {unknown} error */
  const warnNotKept = (error) => viewer.say(`This browser could not keep your work, so save it: ${messageOf(error)}`);
  return {
    choose: () => picker.click(),
    download,
    copy,
    /**
     * The bytes are copied, since they are a view of the module's memory.
     * @param {string} path
     * @param {Uint8Array} bytes
     */
    store: (path, bytes) => store?.keepFile(path, bytes.slice()).catch(warnNotKept),
    /**
     * @param {Work["files"]} files @param {string | undefined} name @param {boolean} unsaved
     * @param {string | undefined} code @param {string} title @param {Work["picture"]} picture
     */
    keep(files, name, unsaved, code, title, picture) {
      const tab = store?.tab ?? "";
      work = { id: tab, tab, time: Date.now(), files, name, unsaved, title, picture };
      store?.keep(work).catch(warnNotKept);
      address.show(work, code);
    },
    opened: () => address.noteOtherWork(),
    followed() {
      address.noteFollowed();
      // Back may have left a link that was still being asked about.
      if (heavyDialog.open) {
        heavyDialog.onclose = null;
        heavyDialog.close();
      }
    },
    /** @param {string} code @param {string} reason */
    async confirmLink(code, reason) {
      address.answer(code, await askAboutLink(reason));
    },
    /** @param {boolean} isForwards */
    leave: (isForwards) => byId(isForwards ? "share" : "home").focus(),
    /** @param {boolean} isTyping */
    typing: (isTyping) => keyboard.setTyping(isTyping),
    restored() {
      if (restoring) store?.discard(restoring);
    },
    setAside() {
      if (work) store?.keep({ ...work, id: crypto.randomUUID() }).catch(warnNotKept);
    },
    /** @param {string} code */
    async share(code) {
      const field = element("link-text", HTMLInputElement);
      field.value = linkTo(code);
      const note = (await copy(field.value)) ? "The link is on the clipboard." : "Copy this link.";
      byId("link-note").textContent = `${note} It holds the whole recipe.`;
      byId("link").hidden = false;
      field.select();
    },
    /** @param {string} message */
    announce(message) {
      byId("said").textContent = message;
    },
    /** @param {string} title @param {boolean} isBusy */
    status(title, isBusy) {
      if (document.title !== title) document.title = title;
      canvas.ariaBusy = String(isBusy);
      // The first status comes after the first frame, so the loading screen can go. A notice of failure has no bar, and stays.
      if (!bar.hidden) byId("cover").hidden = true;
    },
    /** @param {string} message */
    say: (message) => viewer.say(message),
  };
}

/**
 * Asks whether to run a heavy link. The answer is "run", "open", or "" for neither.
 * @param {string} reason
 * @returns {Promise<string>}
 */
function askAboutLink(reason) {
  byId("heavy-reason").textContent = reason;
  heavyDialog.returnValue = "";
  heavyDialog.showModal();
  // Assigning the handler drops that of any earlier question, so the answer is to the latest link alone.
  return new Promise((resolve) => (heavyDialog.onclose = () => resolve(heavyDialog.returnValue)));
}

/**
 * Shows the title and the picture of the work that is on offer.
 * @param {Work | undefined} work
 */
function describeOffer(work) {
  byId("offer-title").textContent = work?.title ?? "A recipe";
  const image = element("offer-picture", HTMLImageElement);
  URL.revokeObjectURL(image.src);
  image.hidden = !work?.picture;
  if (work?.picture) image.src = URL.createObjectURL(new Blob([work.picture], { type: "image/png" }));
}

/**
 * Offers unsaved work from other visits, the newest first, for the user to restore or discard.
 * @param {Viewer} viewer
 * @param {Store} store
 * @param {Work[]} offers
 */
function offer(viewer, store, offers) {
  const show = () => {
    const time = new Date(offers.at(-1)?.time ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const more = offers.length > 1 ? `, and ${offers.length - 1} older` : "";
    byId("offer-text").textContent = `Unsaved work from ${time}${more}`;
    describeOffer(offers.at(-1));
    byId("offer").hidden = offers.length === 0;
    canvas.focus();
  };
  /** @param {boolean} restores */
  const answer = async (restores) => {
    const chosen = offers.pop();
    show();
    if (!chosen) return;
    if (!restores) return store.discard(chosen.id);
    restoring = chosen.id;
    viewer.restore(chosen, await store.files(chosen.tab));
  };
  onClick("restore", () => answer(true));
  onClick("discard", () => answer(false));
  onClick("later", () => {
    offers.length = 0;
    show();
  });
  show();
}

/**
 * Keeps the browser from acting on the viewer's mouse, and passes on what is pasted.
 * @param {Viewer} viewer
 */
function listenForInput(viewer) {
  if (matchMedia("(pointer: coarse)").matches) viewer.touch();
  for (const kind of ["wheel", "contextmenu", "auxclick"]) {
    canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
  }
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || document.activeElement !== canvas) return;
    const code = codeIn(text.trim());
    if (code) viewer.link(code);
    else viewer.paste(text);
  });
}

/**
 * Passes on the files that are dropped or picked.
 * @param {Viewer} viewer
 */
function listenForFiles(viewer) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    canvas.focus();
    if (!event.dataTransfer) return;
    try {
      const files = await readDropped(event.dataTransfer);
      if (files.size > 0) viewer.dropped(files, MAX_BYTES);
    } catch (error) {
      viewer.say(messageOf(error));
    }
  });
  picker.addEventListener("change", async () => {
    const picked = [...(picker.files ?? [])];
    // Otherwise picking the same file again would be no change.
    picker.value = "";
    try {
      const files = await read(picked.map((file) => [file.name, file]));
      if (files.size > 0) viewer.picked(files, MAX_BYTES);
    } catch (error) {
      viewer.say(messageOf(error));
    }
  });
}

/**
 * Works the button that shares a link.
 * @param {Viewer} viewer
 */
function listenForSharing(viewer) {
  onClick("share", () => {
    viewer.share();
    canvas.focus();
  });
  onClick("link-close", () => canvas.focus());
  canvas.addEventListener("focus", () => (byId("link").hidden = true));
}

async function start() {
  if (!(await findAdapter())) return stop(whyNoAdapter());
  await load();
  const viewer = new Viewer();
  store = await Store.open().catch((error) => {
    viewer.say(`This browser lets the page keep nothing, so a reload will lose unsaved work: ${messageOf(error)}`);
    return undefined;
  });
  const { own: earlier, offers } = (await store?.survey()) ?? { own: undefined, offers: [] };
  const address = new Address(viewer);
  work = earlier ?? address.work();
  if (store) offer(viewer, store, offers);
  listenForInput(viewer);
  listenForFiles(viewer);
  listenForSharing(viewer);
  address.start();
  canvas.focus();
  const page = pageFor(viewer, address, new Keyboard(viewer, canvas));
  await viewer.run(canvas, page, work, (await store?.files(store.tab)) ?? new Map());
}

/**
 * Tells the user that the viewer has stopped. A trap is how the module ends on a panic or with no memory left.
 * @param {unknown} error
 */
function fail(error) {
  const isTrap = error instanceof WebAssembly.RuntimeError;
  stop(`The viewer stopped: ${isTrap ? "it ran out of memory, or met an internal error" : messageOf(error)}`);
}

Object.assign(window, { terrakiln: { run } });
onClick("again", () => location.reload());
onClick("rescue", () => work?.files.forEach((bytes, name) => download(name, bytes)));
onClick("hold", () => {
  holdAfterReload();
  location.reload();
});
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) fail(error);
});
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError) fail(reason);
});
start().catch(fail);
