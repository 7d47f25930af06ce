// The keyboard: which keys are the viewer's, the ring on the canvas, and typing on a phone.
//
// The viewer moves the focus among its own controls on Tab, and tells the page when it goes past the first or the last.
//
// A phone shows its keyboard only for a field of the page, and reports the field's text and not the keys. So while a text
// box of the viewer is typed in, a hidden field has the focus, and each change of its text is passed on.

import { element } from "./common.js";

/** What the hidden field starts with, so that Backspace has something to erase. */
const PADDING = " ".repeat(64);

/**
 * Whether a key press is for the viewer alone. Reloading, the address bar, tabs, zoom and the clipboard stay the browser's.
 * @param {KeyboardEvent} event
 */
function isForViewer(event) {
  if (event.ctrlKey || event.metaKey) {
    return /^Key[ADEGOSYZ]$/.test(event.code) || /^[adegosyz]$/i.test(event.key);
  }
  return !event.altKey && !["F5", "F6", "F11"].includes(event.key);
}

/** Passes the keyboard to the viewer on a canvas. */
export class Keyboard {
  field = element("keys", HTMLTextAreaElement);
  /** The characters of the hidden field, as they were when they were last passed on. */
  characters = [...PADDING];
  /** Whether a text box of the viewer has the focus. */
  isTyping = false;
  /** Whether the canvas was last pressed by a finger or a pen. */
  isTouched = false;

  /** @param {import("./terrakiln.js").Viewer} viewer @param {HTMLCanvasElement} canvas */
  constructor(viewer, canvas) {
    this.viewer = viewer;
    this.canvas = canvas;
    canvas.addEventListener("keydown", (event) => {
      if (isForViewer(event)) event.preventDefault();
    });
    // The canvas has a ring only from the Tab that brings the focus to it until the next press.
    addEventListener("keydown", (event) => {
      canvas.classList.toggle("tabbed-to", event.key === "Tab" && event.target !== canvas);
    });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.classList.remove("tabbed-to");
      this.isTouched = event.pointerType !== "mouse";
    });
    // A tap gives the canvas the focus. It is also the only time at which an iPhone lets a page bring up its keyboard.
    canvas.addEventListener("click", () => this.focusField());
    this.field.addEventListener("input", () => this.passOnText());
    // An iPhone's keyboard covers the page, where others make it smaller.
    visualViewport?.addEventListener("resize", () => {
      const height = this.isTyping && visualViewport ? `${visualViewport.height * visualViewport.scale}px` : "";
      document.body.style.setProperty("--visible-height", height);
    });
  }

  /** @param {boolean} isTyping */
  setTyping(isTyping) {
    this.isTyping = isTyping;
    if (isTyping) this.focusField();
    else if (document.activeElement === this.field) this.canvas.focus();
  }

  /** Gives the hidden field the focus, if a text box is being typed in by touch. */
  focusField() {
    if (!this.isTyping || !this.isTouched) return;
    this.field.focus({ preventScroll: true });
    this.reset();
  }

  reset() {
    this.field.value = PADDING;
    this.characters = [...PADDING];
    this.field.setSelectionRange(PADDING.length, PADDING.length);
  }

  /** Tells the viewer what has been erased from the end of the hidden field, and what has been added. */
  passOnText() {
    const [line, ...afterEnter] = this.field.value.split("\n");
    const now = [...line];
    let common = 0;
    while (common < now.length && now[common] === this.characters[common]) common++;
    this.viewer.type(this.characters.length - common, now.slice(common).join(""));
    this.characters = now;
    if (afterEnter.length > 0) this.viewer.enter();
    if (afterEnter.length > 0 || now.length === 0) this.reset();
  }
}
