import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server as HttpServer } from "node:http";
import { createInterface } from "node:readline";

const BINARY = process.env.HUNCH_BINARY ?? "../build/bin/hunch";

/** `hunch serve` on a free port of loopback, with a stand-in for Lichess and chess.com. */
export class Server {
  url = "";
  /** What the stand-in serves, by path, perhaps according to the query. */
  readonly served = new Map<string, string | ((query: URLSearchParams) => string)>();
  private process?: ChildProcess;
  private sites?: HttpServer;

  constructor(
    private readonly flags = ["--no-engine"],
    private readonly environment: Record<string, string> = {},
  ) {}

  /** After stop(), it comes back on the same port. */
  async start(): Promise<this> {
    this.sites = createServer((request, response) => {
      const [path = "", query] = request.url?.split("?") ?? [];
      const body = this.served.get(path);
      response.writeHead(body === undefined ? 404 : 200);
      response.end(typeof body === "function" ? body(new URLSearchParams(query)) : body);
    });
    await once(this.sites.listen(0, "127.0.0.1"), "listening");
    const { port } = this.sites.address() as { port: number };
    const own = [
      "--port",
      this.url ? new URL(this.url).port : "0",
      "--lichess-url",
      `http://127.0.0.1:${port}`,
      "--chess-com-url",
      `http://127.0.0.1:${port}`,
    ];
    const child = spawn(BINARY, ["serve", "--json", ...own, ...this.flags], {
      env: this.environment,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      this.url = JSON.parse(line).url;
      return this;
    }
    throw new Error("the server did not start");
  }

  async stop(): Promise<void> {
    this.sites?.close();
    if (this.process?.kill()) await once(this.process, "exit");
    this.process = undefined;
  }

  async post<Answer>(name: string, body: object): Promise<Answer> {
    const response = await fetch(`${this.url}/api/v1/${name}`, {
      method: "POST",
      headers: { Connection: "close" },
      body: JSON.stringify(body),
    });
    return response.json();
  }
}
