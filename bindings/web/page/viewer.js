// The viewer's page: it loads the module, and stands in for the desktop.

import { compile, copy, element, findAdapter, messageOf, onClick, whyNoAdapter } from "./common.js";
import { MOST_BYTES, download, read, readDropped } from "./files.js";
import { Store } from "./store.js";
import init, { Run, Viewer } from "./terrakiln.js";

/** @typedef {import("./store.js").Work} Work */

const LINK = "#recipe=";
const CODE = /^(?:https?:\S*)?#recipe(?:=|%3D)(\S*)$/i;
const HOLD = "#hold";
const canvas = element("canvas", HTMLCanvasElement);
const picker = element("picker", HTMLInputElement);
const bar = element("loading", HTMLProgressElement);
/** @param {string} id */
const part = (id) => element(id, HTMLElement);

/** @type {Promise<unknown> | undefined} */
let loading;
const load = () => (loading ??= compile(bar).then((module) => init({ module_or_path: module })));
/** @type {Store | undefined} */
let store;
/** The work on screen. @type {Work | undefined} */
let work;
/** The id of an offer that goes once its work is this tab's. @type {string | undefined} */
let restoring;

/**
 * Runs a recipe's text, apart from the viewer's, and gives its summary.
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

/** Covers the viewer with why it cannot go on. @param {string} message */
function stop(message) {
  const hasRecipe = Boolean(work && store);
  part("notice").textContent = message + (hasRecipe ? "\nYour recipe is kept in this browser." : "");
  part("cover").hidden = false;
  part("remedies").hidden = !work;
  bar.hidden = true;
}

/** Answers the viewer's requests. @param {Viewer} viewer */
function pageFor(viewer) {
  /** @param {unknown} error */
  const unkept = (error) => viewer.say(`This browser could not keep your work, so save it: ${messageOf(error)}`);
  return {
    choose: () => picker.click(),
    download,
    copy,
    /** The bytes are a view of the module's memory. @param {string} path @param {Uint8Array} bytes */
    store: (path, bytes) => store?.keepFile(path, bytes.slice()).catch(unkept),
    /** @param {Work["files"]} files @param {string | undefined} name @param {boolean} unsaved */
    keep(files, name, unsaved) {
      const tab = store?.tab ?? "";
      work = { id: tab, tab, time: Date.now(), files, name, unsaved };
      store?.keep(work).catch(unkept);
    },
    restored: () => restoring && store?.discard(restoring),
    setAside: () => work && store?.keep({ ...work, id: crypto.randomUUID() }).catch(unkept),
    /** @param {string} code */
    async share(code) {
      const field = element("link-text", HTMLInputElement);
      field.value = location.origin + location.pathname + LINK + code;
      const note = (await copy(field.value)) ? "The link is on the clipboard." : "Copy this link.";
      part("link-note").textContent = `${note} It holds the whole recipe.`;
      part("link").hidden = false;
      field.select();
    },
    /** @param {string} message */
    announce: (message) => (part("said").textContent = message),
    /** It is first given after the first frame. @param {string} title @param {boolean} isBusy */
    status(title, isBusy) {
      if (document.title !== title) document.title = title;
      canvas.ariaBusy = String(isBusy);
      part("cover").hidden ||= !bar.hidden;
    },
    /** @param {string} message */
    say: (message) => viewer.say(message),
  };
}

/** @param {Viewer} viewer @param {Store} store @param {Work[]} offers */
function offer(viewer, store, offers) {
  const show = () => {
    const time = new Date(offers.at(-1)?.time ?? 0).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    part("offer-text").textContent = `Unsaved work from ${time}` + (offers.length > 1 ? `, and ${offers.length - 1} older` : "");
    part("offer").hidden = offers.length === 0;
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

/** Reloading, the address bar, tabs, zoom and the clipboard stay the browser's. @param {KeyboardEvent} event */
function isViewers(event) {
  const isChord = event.ctrlKey || event.metaKey;
  return isChord ? ["KeyA", "KeyE", "KeyO", "KeyS", "KeyY", "KeyZ"].includes(event.code) || /^[aeosyz]$/i.test(event.key)
    : !event.altKey && !["F5", "F6", "F11"].includes(event.key);
}

/** @param {Viewer} viewer */
function listen(viewer) {
  /** @param {unknown} error */
  const say = (error) => viewer.say(messageOf(error));
  canvas.addEventListener("keydown", (event) => isViewers(event) && event.preventDefault());
  for (const kind of ["wheel", "contextmenu", "auxclick"]) {
    canvas.addEventListener(kind, (event) => event.preventDefault(), { passive: false });
  }
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || document.activeElement !== canvas) return;
    const code = CODE.exec(text.trim())?.[1];
    if (code) viewer.link(code);
    else viewer.paste(text);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    canvas.focus();
    if (!event.dataTransfer) return;
    readDropped(event.dataTransfer).then((files) => files.size && viewer.dropped(files, MOST_BYTES)).catch(say);
  });
  picker.addEventListener("change", () => {
    const reading = read([...(picker.files ?? [])].map((file) => [file.name, file]));
    reading.then((files) => files.size && viewer.picked(files, MOST_BYTES)).catch(say);
    picker.value = "";
  });
  onClick("share", () => {
    viewer.share();
    canvas.focus();
  });
  onClick("link-close", () => canvas.focus());
  canvas.addEventListener("focus", () => (part("link").hidden = true));
  const followLink = () => {
    const code = CODE.exec(location.hash)?.[1];
    if (code !== undefined) viewer.link(code);
    if (location.hash === HOLD) viewer.hold();
    // A reload should bring back what has been done since.
    history.replaceState(null, "", location.pathname + location.search);
  };
  addEventListener("hashchange", followLink);
  followLink();
}

async function start() {
  if (!(await findAdapter())) return stop(whyNoAdapter());
  await load();
  const viewer = new Viewer();
  store = await Store.open().catch((error) => {
    viewer.say(`This browser lets the page keep nothing, so a reload will lose unsaved work: ${messageOf(error)}`);
    return undefined;
  });
  const [earlier, offers] = (await store?.survey()) ?? [undefined, []];
  work = earlier;
  if (store) offer(viewer, store, offers);
  listen(viewer);
  canvas.focus();
  await viewer.run(canvas, pageFor(viewer), earlier, (await store?.files(store.tab)) ?? new Map());
}

/** @param {unknown} error */
function fail(error) {
  const isTrap = error instanceof WebAssembly.RuntimeError;
  stop(`The viewer stopped: ${isTrap ? "it ran out of memory, or met an internal error" : messageOf(error)}`);
}

Object.assign(window, { terrakiln: { run } });
onClick("again", () => location.reload());
onClick("rescue", () => work?.files.forEach((bytes, name) => download(name, bytes)));
onClick("hold", () => {
  history.replaceState(null, "", HOLD);
  location.reload();
});
addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && fail(error));
addEventListener("unhandledrejection", ({ reason }) => reason instanceof WebAssembly.RuntimeError && fail(reason));
start().catch(fail);
