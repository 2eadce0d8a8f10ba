import { type Engine, engineOver } from "./engine";
import { compile } from "./hunch";
import type { Call, Reply } from "./worker";
// Inline, so that one can be started after the network has gone.
// oxlint-disable-next-line import/default -- Vite makes the export.
import HunchWorker from "./worker?worker&inline";

const CURE = "Firm marks need Stockfish, which Hunch uses when it is installed on a computer.";

/** A worker that takes calls in turn. One that is called off while it runs takes the worker along. */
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
      signal?.addEventListener("abort", () => stop("called off"), options);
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

async function fetchFromLichess({ path, what, player }: LichessExport): Promise<string> {
  const response = await fetch(`https://lichess.org${path}`, {
    headers: { Accept: "application/x-chess-pgn" },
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
  async function call<Answer>(name: string, request = {}, signal?: AbortSignal): Promise<Answer> {
    if (name !== "lichess")
      return (await (signal ? slow : quick).call(name, request, signal)) as Answer;
    return call("games", { pgn: await fetchFromLichess(await call("lichess_path", request)) });
  }
  const engine = engineOver(call);
  return {
    ...engine,
    review: async (request, signal) => {
      const review = await engine.review(request, signal);
      return { ...review, judge: { ...review.judge, cure: CURE } };
    },
    explore: async (request, signal) => {
      const found = await engine.explore(request, signal);
      return { ...found, judge: { ...found.judge, cure: CURE } };
    },
  };
}
