// Hunch as an ES module, for pages, workers and Node.js. It wraps the C interface in hunch.wasm, and
// `./run site` puts the two side by side.
import type * as T from "./types.js";

export type * from "./types.js";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  hunch_last_error(): number;
  hunch_text_free(text: number): void;
  hunch_model_load(name: number, precision: number, threads: number): number;
  hunch_model_read(bytes: number, size: number, precision: number, threads: number): number;
  hunch_call(model: number, name: number, json: number): number;
}

export interface Options {
  /** Its address, bytes or compiled form. By default hunch.wasm beside this file. */
  wasm?: string | URL | BufferSource | WebAssembly.Module;
  /** The default model: a built-in one, or the bytes of a model file. */
  model?: "human" | "strong" | Uint8Array;
}

/** Calls answer at once, on the caller's thread, and throw an Error that names any bad input. */
export interface Hunch {
  predict(request?: T.Question): T.Prediction;
  move(request?: Omit<T.Question, "top"> & { seed?: number; temperature?: number }): T.Choice;
  review(request: T.ReviewRequest): T.Review[];
  /** Any call of the HTTP API but `lichess`, `archive` and `health`. */
  call<Answer>(name: string, request?: object): Answer;
}

/** The little that the code wants of an operating system. The rest says that it is not there. */
function system(memory: () => WebAssembly.Memory): WebAssembly.Imports {
  const NOT_SUPPORTED = 52;
  const view = () => new DataView(memory().buffer);
  const calls: Record<string, (...values: number[]) => number | void> = {
    emscripten_notify_memory_growth: () => {},
    environ_get: () => 0,
    environ_sizes_get: (count, size) => {
      view().setUint32(count, 0);
      view().setUint32(size, 0);
      return 0;
    },
    random_get: (address, size) => {
      crypto.getRandomValues(new Uint8Array(memory().buffer, address, size));
      return 0;
    },
    proc_exit: () => {
      throw new Error("Hunch has stopped");
    },
  };
  const module = new Proxy(calls, {
    get: (known, name: string) =>
      known[name] ?? (() => (name.startsWith("__syscall") ? -NOT_SUPPORTED : NOT_SUPPORTED)),
  });
  return { env: module, wasi_snapshot_preview1: module };
}

export async function compile(wasm?: Options["wasm"]): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (wasm instanceof ArrayBuffer || ArrayBuffer.isView(wasm))
    return WebAssembly.compile(wasm as BufferSource);
  const here = import.meta.url;
  const url = new URL((wasm as string | URL | undefined) ?? "hunch.wasm", here);
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (files && url.protocol === "file:") return WebAssembly.compile(files.readFileSync(url));
  // Not as a stream, which needs a host that knows the file's type.
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url.href}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export async function load({ wasm, model = "human" }: Options = {}): Promise<Hunch> {
  const imports = system(() => c.memory);
  const instance = await WebAssembly.instantiate(await compile(wasm), imports);
  const c = instance.exports as unknown as Exports;
  // oxlint-disable-next-line no-underscore-dangle -- WASI's name.
  c._initialize();

  const heap = (address: number) => new Uint8Array(c.memory.buffer, address);
  const read = (address: number) =>
    new TextDecoder().decode(heap(address).subarray(0, heap(address).indexOf(0)));
  const checked = (address: number) => {
    if (address === 0) throw new Error(read(c.hunch_last_error()));
    return address;
  };
  /** Lends the module a copy that ends in a zero. */
  function lend(data: string | Uint8Array, take: (address: number) => number): number {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    const address = c.malloc(bytes.length + 1);
    if (address === 0) throw new Error("out of memory");
    heap(address).set(bytes);
    heap(address)[bytes.length] = 0;
    try {
      return checked(take(address));
    } finally {
      c.free(address);
    }
  }

  const handle = lend(model, (address) =>
    typeof model === "string"
      ? c.hunch_model_load(address, 0, 1)
      : c.hunch_model_read(address, model.length, 0, 1),
  );
  function call<Answer>(name: string, request: object = {}): Answer {
    const answer = lend(name, (named) =>
      lend(JSON.stringify(request), (json) => c.hunch_call(handle, named, json)),
    );
    const text = read(answer);
    c.hunch_text_free(answer);
    return JSON.parse(text);
  }
  return {
    predict: (request) => call("predict", request),
    move: (request) => call("move", request),
    review: (request) => call<{ games: T.Review[] }>("review", request).games,
    call,
  };
}

let shared: Promise<Hunch> | undefined;

/** Loads Hunch the first time. */
export async function predict(request?: T.Question): Promise<T.Prediction> {
  shared ??= load().catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return (await shared).predict(request);
}
