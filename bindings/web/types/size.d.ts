/** The size of the WebAssembly module in bytes. `scripts/web` writes the file that this describes. */
export const BYTES: number;
