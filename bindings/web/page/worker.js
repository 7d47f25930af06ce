// Does the measuring page's work, so that the page stays awake and can stop it.

import { messageOf } from "./common.js";
import init, { bench, check, checks } from "./terrakiln.js";

/** @param {MessageEvent<{module: WebAssembly.Module, task: string, name: string, backend: string, shrink: number}>} event */
onmessage = async ({ data: { module, task, name, backend, shrink } }) => {
  try {
    await init({ module_or_path: module });
    const value = task === "list" ? checks() : JSON.parse(await (task === "check" ? check(name, backend) : bench(name, shrink)));
    postMessage({ value });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
};
