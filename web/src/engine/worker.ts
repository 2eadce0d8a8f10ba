// Answers wasm.ts away from the page's thread, one call after another.
import { type Hunch, load } from "./hunch";

export interface Call {
  id: number;
  wasm: WebAssembly.Module;
  /** A model file, in place of the built-in model. Only the first call's counts. */
  model?: Uint8Array;
  name: string;
  request: object;
}

export interface Reply {
  id: number;
  answer?: unknown;
  error?: string;
}

let hunch: Promise<Hunch> | undefined;

async function reply({ id, wasm, model, name, request }: Call): Promise<Reply> {
  try {
    return { id, answer: (await (hunch ??= load({ wasm, model }))).call(name, request) };
  } catch (error) {
    // After a crash its memory cannot be trusted.
    if (error instanceof WebAssembly.RuntimeError) hunch = undefined;
    return { id, error: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener("message", async (event: MessageEvent<Call>) =>
  postMessage(await reply(event.data)),
);
