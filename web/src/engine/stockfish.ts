// Stockfish, a separate program, in workers of its own. Only UCI text passes to it and back.

export const STOCKFISH = "Stockfish 18 Lite";

export interface Search {
  id: string;
  commands: string;
}

export interface SearchOutput {
  id: string;
  output: string;
}

/** It cannot be downloaded, or does not run in this browser. */
export class NoStockfish extends Error {}

/** Far longer than any search. A worker whose program fails to load may say nothing. */
const SILENCE_SECONDS = 120;

/** The worker's address. It insists on its program's type, which not every host knows. */
async function download(): Promise<URL> {
  const response = await fetch(new URL("stockfish/stockfish.wasm", document.baseURI));
  if (!response.ok) throw new NoStockfish();
  const program = new Blob([await response.arrayBuffer()], { type: "application/wasm" });
  const place = encodeURIComponent(URL.createObjectURL(program));
  return new URL(`stockfish/stockfish.js#${place}`, document.baseURI);
}

function search(worker: Worker, { id, commands }: Search): Promise<SearchOutput> {
  const done = new AbortController();
  let timer = 0;
  return new Promise<SearchOutput>((resolve, reject) => {
    const fail = () => reject(new NoStockfish());
    const lines: string[] = [];
    const listen = ({ data }: MessageEvent<string>) => {
      lines.push(data);
      if (data.startsWith("bestmove")) resolve({ id, output: lines.join("\n") });
    };
    timer = window.setTimeout(fail, 1000 * SILENCE_SECONDS);
    worker.addEventListener("message", listen, { signal: done.signal });
    worker.addEventListener("error", fail, { signal: done.signal });
    for (const command of commands.split("\n")) worker.postMessage(command, []);
  }).finally(() => {
    done.abort();
    clearTimeout(timer);
  });
}

export class StockfishPool {
  private readonly idle: Worker[] = [];
  private readonly size = Math.min(navigator.hardwareConcurrency || 1, 4);
  private address?: Promise<URL>;

  private async start(): Promise<Worker> {
    this.address ??= download().catch(() => Promise.reject(new NoStockfish()));
    return new Worker(await this.address);
  }

  async run(searches: Search[]): Promise<SearchOutput[]> {
    const waiting = [...searches];
    const outputs: SearchOutput[] = [];
    const work = async () => {
      const worker = this.idle.pop() ?? (await this.start());
      try {
        for (let next; (next = waiting.shift());) outputs.push(await search(worker, next));
      } catch (error) {
        worker.terminate();
        throw error;
      }
      if (this.idle.push(worker) > this.size) this.idle.pop()?.terminate();
    };
    await Promise.all(Array.from({ length: Math.min(this.size, searches.length) }, work));
    return outputs;
  }
}
