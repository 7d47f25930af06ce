// The worker that runs the checks and the benchmark for check.js, so that the page stays responsive and can stop them.
// It answers each message with `{ value }` or `{ error }`.

import { messageOf } from "./common.js";
import init, { bench, check, checks } from "./terrakiln.js";

/** @typedef {{module: WebAssembly.Module, task: "list" | "check" | "bench", name: string, backend: string, shrink: number}} Job */

/**
 * @param {Job} job
 * @returns {Promise<unknown>}
 */
async function perform({ module, task, name, backend, shrink }) {
  await init({ module_or_path: module });
  if (task === "list") return checks();
  if (task === "check") return JSON.parse(await check(name, backend));
  return JSON.parse(await bench(name, shrink));
}

/** @param {MessageEvent<Job>} event */
onmessage = async ({ data }) => {
  try {
    postMessage({ value: await perform(data) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
};
