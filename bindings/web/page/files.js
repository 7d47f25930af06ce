// Files into the page, and out of it.

/** @typedef {import("./store.js").Files} Files */

/** The module has 4 GiB at most, and holds a file while it decodes a copy. */
export const MOST_BYTES = 1 << 29;
const MOST_FILES = 1000;

/** @param {[string, File][]} files @returns {Promise<Files>} */
export async function read(files) {
  if (files.length > MOST_FILES || files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(`A page takes at most ${MOST_FILES} files and ${MOST_BYTES >> 20} MiB at once`);
  }
  /** @type {Files} */
  const all = new Map();
  // A Mac may spell an accent apart from its letter.
  for (const [path, file] of files) all.set(path.normalize(), new Uint8Array(await file.arrayBuffer()));
  return all;
}

/** @param {FileSystemEntry} entry @param {[string, File][]} found */
async function gather(entry, found) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (found.length <= MOST_FILES) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) break;
    for (const inner of entries.filter((inner) => !inner.name.startsWith("."))) await gather(inner, found);
  }
}

/** A folder's files keep their paths. @param {DataTransfer} drop @returns {Promise<Files>} */
export async function readDropped(drop) {
  // The items are gone after the first wait.
  const items = [...drop.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {[string, File][]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.push([file.name, file]);
  }
  return read(found);
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
