import { type Engine, engineOver } from "./engine";
import { compile } from "./hunch";
import { NoStockfish, type Search, type SearchOutput, STOCKFISH, StockfishPool } from "./stockfish";
import type { Judge } from "./types";
import type { Call, Reply } from "./worker";
// Inline, so that one can be started after the network has gone.
// oxlint-disable-next-line import/default -- Vite makes the export.
import HunchWorker from "./worker?worker&inline";

const CURE = "Stockfish could not be loaded. Reload the page to try again.";

/** A worker that takes calls in turn. One that is called off before its turn is dropped. */
class WorkerQueue {
  private worker?: Worker;
  private last: Promise<unknown> = Promise.resolve();
  private calls = 0;

  constructor(private readonly wasm: Promise<WebAssembly.Module>) {}

  call(name: string, request: object, signal?: AbortSignal): Promise<unknown> {
    const answer = this.last.then(() => this.run(name, request, signal));
    this.last = answer.catch(() => {});
    return answer;
  }

  private async run(name: string, request: object, signal?: AbortSignal): Promise<unknown> {
    const call: Call = { id: ++this.calls, wasm: await this.wasm, name, request };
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

interface LichessExport {
  path: string;
  what: string;
  /** Empty for a single game. */
  player: string;
}

async function fetchFromLichess(
  { path, what, player }: LichessExport,
  signal?: AbortSignal,
): Promise<string> {
  const response = await fetch(`https://lichess.org${path}`, {
    headers: { Accept: "application/x-chess-pgn" },
    signal,
  }).catch(() => {
    throw new Error("cannot reach Lichess");
  });
  if (response.status === 404) {
    // Lichess also answers so to a program that it takes for a crawler.
    const account = player ? await fetch(`https://lichess.org/api/user/${player}`) : response;
    throw new Error(
      account.status === 404 ? `Lichess has no ${what}` : `Lichess refused the games of ${what}`,
    );
  }
  if (response.status === 429) throw new Error("Lichess asks for a pause; try again in a minute");
  if (!response.ok) throw new Error(`cannot get the games from Lichess: status ${response.status}`);
  const pgn = await response.text();
  if (!pgn.trim()) throw new Error(`Lichess has no games of standard chess for ${what}`);
  return pgn;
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

  async function call<Answer>(name: string, request = {}, signal?: AbortSignal): Promise<Answer> {
    if (name === "lichess") {
      const wanted = await call<LichessExport>("lichess_path", request);
      return call("games", { pgn: await fetchFromLichess(wanted, signal), player: wanted.player });
    }
    if (stockfish && ["review", "explore", "models"].includes(name)) {
      try {
        return (await relay(stockfish, name, request, signal)) as Answer;
      } catch (error) {
        if (!(error instanceof NoStockfish)) throw error;
        stockfish = null;
      }
    }
    return (await (signal ? slow : quick).call(name, request, signal)) as Answer;
  }

  const withCure = <Judged extends { judge: Judge }>(judged: Judged): Judged => ({
    ...judged,
    judge: { ...judged.judge, cure: judged.judge.cure && CURE },
  });
  const engine = engineOver(call);
  return {
    ...engine,
    review: async (...given) => withCure(await engine.review(...given)),
    explore: async (...given) => withCure(await engine.explore(...given)),
  };
}
