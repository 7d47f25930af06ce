// Reading the files that the user picks or drops, and giving them downloads.

/** @typedef {import("./store.js").Files} Files */

/** The most bytes that are taken at once. The module has 4 GiB at most, and holds a file while it decodes a copy. */
export const MAX_BYTES = 1 << 29;
/** The most files that are taken at once, so that a huge folder that is dropped by mistake is soon refused. */
const MAX_FILES = 1000;

/**
 * Reads files, each of which is given with its path.
 * @param {[string, File][]} files
 * @returns {Promise<Files>}
 */
export async function read(files) {
  const totalBytes = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length > MAX_FILES || totalBytes > MAX_BYTES) {
    throw new Error(`A page takes at most ${MAX_FILES} files and ${MAX_BYTES >> 20} MiB at once`);
  }
  /** @type {Files} */
  const all = new Map();
  // Paths are normalised, since a Mac may spell an accent apart from its letter.
  for (const [path, file] of files) all.set(path.normalize(), new Uint8Array(await file.arrayBuffer()));
  return all;
}

/**
 * Adds a file, or all the files in a folder that are not hidden, to a list. It stops once there are too many.
 * @param {FileSystemEntry} entry
 * @param {[string, File][]} gathered
 */
async function gather(entry, gathered) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    gathered.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (gathered.length <= MAX_FILES) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) break;
    for (const inner of entries.filter((inner) => !inner.name.startsWith("."))) await gather(inner, gathered);
  }
}

/**
 * Reads the files of a drop. A folder's files keep their paths.
 * @param {DataTransfer} drop
 * @returns {Promise<Files>}
 */
export async function readDropped(drop) {
  // The browser empties the drop's items at the first `await`, so they are all taken now.
  const items = [...drop.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {[string, File][]} */
  const gathered = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, gathered);
    else if (file) gathered.push([file.name, file]);
  }
  return read(gathered);
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
