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
    /**
     * Runs a recipe's text on the backend `auto`, `gpu` or `cpu`, and returns its summary as JSON.
     */
    summary(recipe: string, backend: string): Promise<string>;
}

/**
 * The viewer. Each method but `run` queues the [`Input`] of its name.
 */
export class Viewer {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Follows a heavy link that the user has agreed to open, and perhaps to run.
     */
    agreedLink(code: string, runs: boolean): void;
    /**
     * Gives the viewer files that were dropped. Zips among them may hold `max_bytes` in all.
     */
    dropped(files: Map<any, any>, max_bytes: number): void;
    enter(): void;
    hold(): void;
    link(code: string): void;
    constructor();
    paste(text: string): void;
    /**
     * Gives the viewer files from the picker. Zips among them may hold `max_bytes` in all.
     */
    picked(files: Map<any, any>, max_bytes: number): void;
    restore(work: any, given: Map<any, any>): void;
    revisit(work: any): void;
    /**
     * Runs the viewer on a canvas, from this tab's `earlier` work and its `given` files. It ends only if it fails.
     */
    run(canvas: HTMLCanvasElement, page: any, earlier: any | null | undefined, given: Map<any, any>): Promise<void>;
    say(message: string): void;
    share(): void;
    touch(): void;
    type(erased: number, text: string): void;
}

/**
 * Times one case of the benchmark with its side divided by `shrink`, and returns the results as JSON.
 */
export function bench(case_name: string, shrink: number): Promise<string>;

/**
 * Makes one of those runs, and returns JSON that says whether its digests agree with the recorded ones.
 */
export function check(arguments_of_run: string, backend: string): Promise<string>;

/**
 * The runs whose digests are recorded, each as the arguments of `terrakiln run`.
 */
export function checks(): string[];

/**
 * Sends a panic's message to the browser's console, where it would otherwise show only as a trap.
 */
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
