import { type Engine, engineOver } from "./engine";
import { compile } from "./hunch";
import { storedModels, storeModel } from "./models";
import { fetchFromChessCom, fetchFromLichess } from "./sites";
import { NoStockfish, type Search, type SearchOutput, STOCKFISH, StockfishPool } from "./stockfish";
import type { ArchiveRequest, Catalogue, Judge, Model } from "./types";
import type { Call, Reply } from "./worker";
// Inline, so that one can be started after the network has gone.
// oxlint-disable-next-line import/default -- Vite makes the export.
import HunchWorker from "./worker?worker&inline";

const CURE = "Stockfish could not be loaded. Reload the page to try again.";

const withCure = <Judged extends { judge: Judge }>(judged: Judged): Judged => ({
  ...judged,
  judge: { ...judged.judge, cure: judged.judge.cure && CURE },
});

/** A worker that takes calls in turn. One that is called off before its turn is dropped. */
class WorkerQueue {
  private worker?: Worker;
  private last: Promise<unknown> = Promise.resolve();
  private calls = 0;

  constructor(
    private readonly wasm: Promise<WebAssembly.Module>,
    private readonly model?: Uint8Array,
  ) {}

  call(name: string, request: object, signal?: AbortSignal): Promise<unknown> {
    const answer = this.last.then(() => this.run(name, request, signal));
    this.last = answer.catch(() => {});
    return answer;
  }

  private async run(name: string, request: object, signal?: AbortSignal): Promise<unknown> {
    const call: Call = {
      id: ++this.calls,
      wasm: await this.wasm,
      model: this.model,
      name,
      request,
    };
    signal?.throwIfAborted();
    const worker = (this.worker ??= new HunchWorker());
    const done = new AbortController();
    const reply = await new Promise<Reply>((resolve) => {
      const stop = (error: string) => {
        worker.terminate();
        this.worker = undefined;
        resolve({ id: call.id, error });
      };
      const options = { signal: done.signal };
      worker.addEventListener("message", (event) => resolve(event.data), options);
      worker.addEventListener("error", () => stop("Hunch's engine has failed"), options);
      worker.postMessage(call, []);
    });
    done.abort();
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply.answer;
  }
}

/** The engine in WebAssembly. Reviews have a worker of their own, so moves never wait for one. */
export function wasmEngine(): Engine {
  const wasm = compile(new URL("hunch.wasm", document.baseURI)).catch((error: unknown) => {
    if (!(error instanceof WebAssembly.CompileError)) throw error;
    throw new Error("this browser is too old: Hunch needs WebAssembly with SIMD and exceptions");
  });
  const quick = new WorkerQueue(wasm);
  const slow = new WorkerQueue(wasm);
  let stockfish: StockfishPool | null = new StockfishPool();
  /** Stockfish's output, until the next turn of a review or an exploration takes it along. */
  const outputs: SearchOutput[] = [];

  /** Carries searches to Stockfish, and its output back, until Hunch has an answer. */
  async function relay(pool: StockfishPool, name: string, request: object, signal?: AbortSignal) {
    for (;;) {
      signal?.throwIfAborted();
      const turn = {
        engine: STOCKFISH,
        call: name,
        request,
        searches: signal && outputs.splice(0),
      };
      const { answer, searches } = (await (signal ? slow : quick).call("relay", turn, signal)) as {
        answer: unknown;
        searches: Search[];
      };
      signal?.throwIfAborted();
      outputs.push(...(await pool.run(searches)));
      if (answer !== null) return answer;
    }
  }

  /** By name. Each has a worker of its own. */
  const added = new Map<string, { model: Model; queue: WorkerQueue }>();
  async function openModel(name: string, file: File): Promise<void> {
    const queue = new WorkerQueue(wasm, new Uint8Array(await file.arrayBuffer()));
    const [model] = ((await queue.call("models", {})) as Catalogue).models;
    if (model) added.set(name, { model: { ...model, name }, queue });
  }
  const reopened = storedModels()
    .then((files) => Promise.allSettled(files.map((file) => openModel(file.name, file))))
    .catch(() => []);

  async function archive(request: ArchiveRequest, signal?: AbortSignal) {
    const { path, name } = await call<{ path: string; name: string }>("archive_path", request);
    const text = await (request.site === "lichess"
      ? fetchFromLichess({ path, what: `player '${name}'`, player: name }, signal)
      : fetchFromChessCom(path, name, signal));
    return { name, text };
  }

  async function call<Answer>(name: string, request = {}, signal?: AbortSignal): Promise<Answer> {
    if (name === "archive") return (await archive(request as ArchiveRequest, signal)) as Answer;
    if (name === "lichess") {
      const wanted = await call<Parameters<typeof fetchFromLichess>[0]>("lichess_path", request);
      return call("games", { pgn: await fetchFromLichess(wanted, signal), player: wanted.player });
    }
    const own = added.get((request as { model?: string }).model ?? "");
    if (own) return (await own.queue.call(name, { ...request, model: undefined })) as Answer;
    if (stockfish && ["review", "explore", "traps", "models"].includes(name)) {
      try {
        return (await relay(stockfish, name, request, signal)) as Answer;
      } catch (error) {
        if (!(error instanceof NoStockfish)) throw error;
        stockfish = null;
      }
    }
    return (await (signal ? slow : quick).call(name, request, signal)) as Answer;
  }

  const engine = engineOver(call);
  return {
    ...engine,
    models: async () => {
      const [catalogue] = await Promise.all([engine.models(), reopened]);
      const models = [...catalogue.models, ...[...added.values()].map(({ model }) => model)];
      return { ...catalogue, models };
    },
    addModel: async (file) => {
      const stem = file.name.replace(/\.safetensors$/, "");
      const name = /^(human|strong)$/i.test(stem) ? `${stem}-2` : stem;
      await openModel(name, file);
      // If the browser will not keep it, it lasts until the page closes.
      await storeModel(name, file).catch(() => {});
      return name;
    },
    review: async (...given) => withCure(await engine.review(...given)),
    explore: async (...given) => withCure(await engine.explore(...given)),
  };
}
