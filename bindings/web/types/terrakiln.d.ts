/* tslint:disable */
/* eslint-disable */

/**
 * A run of a recipe, which can be cancelled.
 */
export class Run {
    free(): void;
    [Symbol.dispose](): void;
    cancel(): void;
    constructor();
    summary(recipe: string, backend: string): Promise<string>;
}

/**
 * The viewer. Each method but `run` is an [`Input`].
 */
export class Viewer {
    free(): void;
    [Symbol.dispose](): void;
    dropped(files: Map<any, any>, max_bytes: number): void;
    hold(): void;
    link(code: string): void;
    constructor();
    paste(text: string): void;
    picked(files: Map<any, any>, max_bytes: number): void;
    restore(work: any, given: Map<any, any>): void;
    /**
     * Ends only if it fails.
     */
    run(canvas: HTMLCanvasElement, page: any, earlier: any | null | undefined, given: Map<any, any>): Promise<void>;
    say(message: string): void;
    share(): void;
}

export function bench(case_name: string, shrink: number): Promise<string>;

export function check(arguments_of_run: string, backend: string): Promise<string>;

export function checks(): string[];

export function start(): void;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export type InitOutput = unknown;

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
