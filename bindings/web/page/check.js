// The page that tries terrakiln on the visitor's own graphics card. It checks that recipes give the recorded bytes, and
// runs the benchmark. The work is done in worker.js, and the results are gathered as JSON for the visitor to copy.

import { byId, compile, copy, element, findAdapter, messageOf, onClick, whyNoAdapter } from "./common.js";

/** @typedef {{rate: number, seconds: number, spread: number}} Figures */
/** @typedef {{name: string, size?: number[], unit?: string, paths?: {gpu?: Figures, cpu?: Figures}, error?: string}} Row */

/** The benchmark's cases that are run here. Each takes long enough, even on a fast card, for a browser's coarse clock. */
const CASES = ["life", "generations", "larger-than-life", "smooth", "noise", "erode", "hydraulic", "lakes"];
const bar = element("progress", HTMLProgressElement);
/**
 * All that has been found out so far, as the visitor can copy it.
 * @type {Record<string, unknown>}
 */
const results = { browser: navigator.userAgent };
const compiled = compile(bar);
const adapter = await findAdapter();
/** @type {Worker | undefined} */
let worker;
/** Makes the wait for the worker's answer fail, which is how Stop ends a check or a benchmark. */
let interrupt = () => {};

/**
 * Adds entries to the results, and shows them.
 * @param {Record<string, unknown>} entries
 */
function record(entries) {
  Object.assign(results, entries);
  element("results", HTMLTextAreaElement).value = JSON.stringify(results, null, 1);
}

/**
 * Gives the worker a job, starting it if need be, and waits for its answer.
 * @param {object} request
 * @returns {Promise<{value?: any, error?: string}>}
 */
async function ask(request) {
  const module = await compiled;
  worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const asked = worker;
  asked.postMessage({ module, ...request });
  return new Promise((resolve, reject) => {
    asked.onmessage = ({ data }) => resolve(data);
    asked.onerror = (event) => reject(new Error(event.message || "the worker could not start"));
    interrupt = () => reject(new Error("Stopped."));
  });
}

/** @param {string} doing @param {number} done @param {number} total */
function showProgress(doing, done, total) {
  byId("status").textContent = `${done + 1} of ${total}: ${doing}`;
  Object.assign(bar, { max: total, value: done });
}

/**
 * A short name for a recorded run: the op of its last `--step`, or else its first argument.
 * @param {string} run
 */
function shortName(run) {
  const lastStep = run.split("--step ").at(-1) ?? run;
  return lastStep.replace(/^'/, "").split(/[ ']/)[0];
}

/** Makes every recorded run, on the GPU if there is one, and shows those whose bytes differ. */
async function checkDigests() {
  const backend = adapter ? "gpu" : "cpu";
  const { value: names, error } = await ask({ task: "list" });
  if (error) throw new Error(error);
  /** @type {{backend: string, runs: number, agree: number, differ: object[]}} */
  const digests = { backend, runs: names.length, agree: 0, differ: [] };
  byId("digests").hidden = false;
  byId("differences").replaceChildren();
  for (const [index, name] of names.entries()) {
    showProgress(shortName(name), index, names.length);
    const { value, error } = await ask({ task: "check", name, backend });
    if (value?.agrees) {
      digests.agree += 1;
    } else {
      digests.differ.push({ run: name, error, found: value?.found, recorded: value?.recorded });
      const item = document.createElement("li");
      item.textContent = `${name}: ${error ?? "its bytes differ"}`;
      byId("differences").append(item);
    }
    const { agree, runs, differ } = digests;
    byId("verdict").textContent = `${agree} of ${runs} runs give the recorded bytes on the ${backend.toUpperCase()}.`;
    byId("verdict").classList.toggle("wrong", differ.length > 0);
    byId("verdict").classList.toggle("right", agree === runs);
    record({ digests });
  }
}

/**
 * A number with three significant digits.
 * @param {number} number
 */
function rounded(number) {
  return String(Number(number.toPrecision(3)));
}

/**
 * Billions of cell updates a second, or the time for one of any other unit, with half of its spread as a percentage.
 * It is a dash if it was not measured.
 * @param {Figures | undefined} figures
 * @param {string | undefined} unit
 */
function formatFigures(figures, unit) {
  if (!figures?.rate) return "–";
  const figure = unit === "cell updates" ? rounded(figures.rate / 1e9) : `${rounded(1e3 / figures.rate)} ms`;
  return `${figure} ±${Math.round(50 * figures.spread)}%`;
}

/**
 * Adds a case's figures, or its error, to the table.
 * @param {Row} row
 */
function showRow({ name, size, unit, paths: { gpu, cpu } = {}, error }) {
  const row = element("rows", HTMLTableSectionElement).insertRow();
  row.insertCell().textContent = name;
  if (error) {
    Object.assign(row.insertCell(), { textContent: error, colSpan: 4, className: "wrong" });
    return;
  }
  const speedUp = gpu?.rate && cpu?.rate ? rounded(cpu.seconds / gpu.seconds) : "–";
  for (const text of [size?.join("×") ?? "", formatFigures(gpu, unit), formatFigures(cpu, unit), speedUp]) {
    row.insertCell().textContent = text;
  }
}

/** Times each case, and shows its row as soon as it is done. */
async function runBenchmark() {
  const shrink = Number(element("shrink", HTMLSelectElement).value);
  /** @type {Row[]} */
  const cases = [];
  byId("figures").hidden = false;
  byId("rows").replaceChildren();
  for (const [index, name] of CASES.entries()) {
    showProgress(name, index, CASES.length);
    const { value, error } = await ask({ task: "bench", name, shrink });
    cases.push(value?.cases[0] ?? { name, error });
    showRow(cases[index]);
    record({ benchmark: { ...value, cases } });
  }
}

/**
 * While work is under way, shows the progress bar and enables only Stop.
 * @param {boolean} isBusy
 */
function showBusy(isBusy) {
  element("check", HTMLButtonElement).disabled = isBusy;
  element("bench", HTMLButtonElement).disabled = isBusy;
  element("stop", HTMLButtonElement).disabled = !isBusy;
  bar.hidden = !isBusy;
}

/**
 * Does some work with the other buttons disabled, shows `ending` or the work's error, and ends the worker.
 * @param {() => Promise<unknown>} work
 * @param {string} ending
 */
async function attempt(work, ending) {
  showBusy(true);
  try {
    await work();
    byId("status").textContent = ending;
  } catch (error) {
    byId("status").textContent = messageOf(error);
  }
  worker?.terminate();
  worker = undefined;
  showBusy(false);
}

if (adapter) {
  const { vendor, architecture, device, description, isFallbackAdapter: software } = adapter.info;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  record({ adapter: { vendor, architecture, device, description, software, maxBufferSize, maxStorageBufferBindingSize } });
  const name = [vendor, architecture, device, description].filter(Boolean).join(" · ");
  byId("adapter").textContent = `Adapter: ${name || "unnamed"}`;
  if (software) {
    byId("caveat").textContent = "This is a software driver, so its figures are not a GPU's.";
    element("shrink", HTMLSelectElement).value = "4";
  }
} else {
  record({ adapter: null });
  byId("caveat").textContent = `${whyNoAdapter()} Only the CPU is measured.`;
}
onClick("check", () => attempt(checkDigests, "Done."));
onClick("bench", () => attempt(runBenchmark, "Done."));
onClick("stop", () => interrupt());
onClick("copy", async () => {
  const field = element("results", HTMLTextAreaElement);
  field.select();
  byId("copied").textContent = (await copy(field.value)) ? "Copied." : "They are selected: press Ctrl+C.";
});
await attempt(() => compiled, "");
