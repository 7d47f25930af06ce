// The page that checks the digests and runs the benchmark on the visitor's own card.

import { compile, copy, element, findAdapter, messageOf, onClick, whyNoAdapter } from "./common.js";

/** @typedef {{rate: number, spread: number}} Figures */
/** @typedef {{name: string, size?: number[], paths?: {gpu?: Figures, cpu?: Figures}, error?: string}} Row */

/** Each is long enough on a fast card for a browser's coarse clocks. */
const CASES = ["life", "generations", "larger-than-life", "smooth", "noise", "erode", "hydraulic", "lakes"];
const bar = element("progress", HTMLProgressElement);
/** @param {string} id */
const part = (id) => element(id, HTMLElement);

/** @type {Record<string, unknown>} */
const results = { browser: navigator.userAgent };
const compiled = compile(bar);
const adapter = await findAdapter();
/** @type {Worker | undefined} */
let worker;
let interrupt = () => {};

/** @param {Record<string, unknown>} news */
function record(news) {
  element("results", HTMLTextAreaElement).value = JSON.stringify(Object.assign(results, news), null, 1);
}

/** @param {object} request @returns {Promise<{value?: any, error?: string}>} */
async function ask(request) {
  const module = await compiled;
  const asked = (worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
  asked.postMessage({ module, ...request });
  return new Promise((resolve, reject) => {
    asked.onmessage = ({ data }) => resolve(data);
    asked.onerror = (event) => reject(new Error(event.message || "the worker could not start"));
    interrupt = () => reject(new Error("Stopped."));
  });
}

/** @param {string} doing @param {number} done @param {number} total */
function showProgress(doing, done, total) {
  part("status").textContent = `${done + 1} of ${total}: ${doing}`;
  Object.assign(bar, { max: total, value: done });
}

async function checkDigests() {
  const backend = adapter ? "gpu" : "cpu";
  const { value: names, error } = await ask({ task: "list" });
  if (error) throw new Error(error);
  /** @type {{backend: string, runs: number, agree: number, differ: object[]}} */
  const digests = { backend, runs: names.length, agree: 0, differ: [] };
  part("digests").hidden = false;
  part("differences").replaceChildren();
  for (const [index, name] of names.entries()) {
    showProgress(name.split("--step ").at(-1).replace(/^'/, "").split(/[ ']/)[0], index, names.length);
    const { value, error } = await ask({ task: "check", name, backend });
    if (value?.agrees) {
      digests.agree += 1;
    } else {
      digests.differ.push({ run: name, error, found: value?.found, recorded: value?.recorded });
      part("differences").appendChild(document.createElement("li")).textContent = `${name}: ${error ?? "its bytes differ"}`;
    }
    const { agree, runs, differ } = digests;
    part("verdict").textContent = `${agree} of ${runs} runs give the recorded bytes on the ${backend.toUpperCase()}.`;
    part("verdict").className = differ.length ? "wrong" : agree === runs ? "right" : "";
    record({ digests });
  }
}

/** @param {Row} row */
function showRow({ name, size, paths: { gpu, cpu } = {}, error }) {
  /** @param {number} number */
  const rounded = (number) => String(Number(number.toPrecision(3)));
  /** @param {Figures | undefined} figures */
  const shown = (figures) => (figures?.rate ? `${rounded(figures.rate / 1e9)} ±${Math.round(50 * figures.spread)}%` : "–");
  const ratio = gpu?.rate && cpu?.rate ? rounded(gpu.rate / cpu.rate) : "–";
  const row = element("rows", HTMLTableSectionElement).insertRow();
  for (const textContent of error ? [name] : [name, size?.join("×"), shown(gpu), shown(cpu), ratio]) {
    Object.assign(row.insertCell(), { textContent });
  }
  if (error) Object.assign(row.insertCell(), { textContent: error, colSpan: 4, className: "wrong" });
}

async function runBenchmark() {
  const shrink = Number(element("shrink", HTMLSelectElement).value);
  /** @type {Row[]} */
  const cases = [];
  part("figures").hidden = false;
  part("rows").replaceChildren();
  for (const [index, name] of CASES.entries()) {
    showProgress(name, index, CASES.length);
    const { value, error } = await ask({ task: "bench", name, shrink });
    cases.push(value?.cases[0] ?? { name, error });
    showRow(cases[index]);
    record({ benchmark: { ...value, cases } });
  }
}

/** Does one thing at a time. @param {() => Promise<unknown>} work @param {string} ending */
async function attempt(work, ending) {
  /** @param {boolean} isBusy */
  const show = (isBusy) => {
    for (const id of ["check", "bench", "stop"]) element(id, HTMLButtonElement).disabled = isBusy !== (id === "stop");
    bar.hidden = !isBusy;
  };
  show(true);
  part("status").textContent = await work().then(() => ending, messageOf);
  worker?.terminate();
  worker = undefined;
  show(false);
}

if (adapter) {
  const { vendor, architecture, device, description, isFallbackAdapter: software } = adapter.info;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  record({ adapter: { vendor, architecture, device, description, software, maxBufferSize, maxStorageBufferBindingSize } });
  part("adapter").textContent = `Adapter: ${[vendor, architecture, device, description].filter(Boolean).join(" · ") || "unnamed"}`;
  if (software) {
    part("caveat").textContent = "This is a software driver, so its figures are not a GPU's.";
    element("shrink", HTMLSelectElement).value = "4";
  }
} else {
  record({ adapter: null });
  part("caveat").textContent = `${whyNoAdapter()} Only the CPU is measured.`;
}
onClick("check", () => attempt(checkDigests, "Done."));
onClick("bench", () => attempt(runBenchmark, "Done."));
onClick("stop", () => interrupt());
onClick("copy", async () => {
  const field = element("results", HTMLTextAreaElement);
  field.select();
  part("copied").textContent = (await copy(field.value)) ? "Copied." : "They are selected: press Ctrl+C.";
});
await attempt(() => compiled, "");
