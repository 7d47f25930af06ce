// What the viewer's page and the check page share: finding elements, finding WebGPU, and loading the module.

import { BYTES } from "./size.js";

const NO_WEBGPU =
  "This browser has no WebGPU, which terrakiln needs.\n" +
  "Try a recent Chrome, Edge, Firefox or Safari, with hardware acceleration switched on.";

/**
 * The page's element with this id, which must be of this kind.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const candidate = document.getElementById(id);
  if (candidate instanceof kind) return candidate;
  throw new Error(`the page has no ${id}`);
}

/**
 * The page's element with this id, whatever its kind.
 * @param {string} id
 */
export function byId(id) {
  return element(id, HTMLElement);
}

/** @param {string} id @param {() => unknown} action */
export function onClick(id, action) {
  element(id, HTMLButtonElement).addEventListener("click", action);
}

/** @param {unknown} error @returns {string} */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @returns {Promise<GPUAdapter | null>} */
export async function findAdapter() {
  return (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" })) ?? null;
}

/**
 * A message for a user whose browser has given no adapter.
 * @returns {string}
 */
export function whyNoAdapter() {
  return isSecureContext ? NO_WEBGPU : "A browser gives WebGPU only to a page on https or localhost, and this is neither.";
}

/**
 * Fetches and compiles the module. A server may compress it, so progress is against its known size.
 * @param {HTMLProgressElement} bar
 * @returns {Promise<WebAssembly.Module>}
 */
export async function compile(bar) {
  const response = await fetch(new URL("terrakiln_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`terrakiln could not be loaded: the server said ${response.status}`);
  bar.max = BYTES;
  bar.value = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      bar.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

/**
 * Puts text on the clipboard, and returns whether the browser allowed that.
 * @param {string} text
 * @returns {Promise<boolean>}
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
