// The static site, from a plain file server. `./run site` builds it.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import type * as Module from "../src/engine/hunch";
import { button, expect, moves, ready, tab, test as base, type, upload } from "../tests/fixtures";
import { dated, fetchGames, game, notes, paste } from "../tests/reviewing";

const SITE = new URL("../../dist/site/", import.meta.url);
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** In a folder of the host, as on GitHub Pages, and with no type for WebAssembly. */
const test = base.extend<{ site: { url: string; stop(): void } }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures from the pattern.
  site: async ({}, provide) => {
    const host = createServer(async (request, response) => {
      const name =
        /^\/chess\/((?:stockfish\/)?[\w.]*)$/.exec(request.url ?? "")?.[1] || "index.html";
      const body = await readFile(new URL(name, SITE)).catch(() => undefined);
      const kind = TYPES[extname(name)] ?? "application/octet-stream";
      response.writeHead(body ? 200 : 404, { "Content-Type": kind }).end(body);
    });
    await once(host.listen(0, "127.0.0.1"), "listening");
    const { port } = host.address() as { port: number };
    const stop = () => host.close().closeAllConnections();
    await provide({ url: `http://127.0.0.1:${port}/chess/`, stop });
    stop();
  },
});

test("a whole game and its review, opened again after the host has gone", async ({
  page,
  site,
  server,
}) => {
  await page.goto(site.url);
  await expect(button(page, "Start the game")).toBeVisible();
  await page.evaluate(() => navigator.serviceWorker.ready);
  site.stop();
  await page.reload();

  await page.getByLabel("Hunch takes a person’s time").uncheck();
  await page.getByRole("radio", { name: "No clock", exact: true }).check();
  await button(page, "Start the game").click();
  const result = page.locator(".result");
  for (await ready(page); !(await result.isVisible());) {
    const played = await moves(page).allTextContents();
    const request = { moves: played, model: "strong" };
    await type(page, (await server.post<Module.Choice>("move", request)).move.uci);
    await expect(
      moves(page)
        .nth(played.length + 1)
        .or(result)
        .first(),
    ).toBeVisible();
    await expect(page.locator("section.board[data-ready=true]").or(result).first()).toBeVisible();
  }
  await page.getByText("Review this game").click();
  await expect(page.locator(".players")).toContainText(/Accuracy.*\d+%/);
  await expect(page.getByText("Judged by Stockfish 18")).toBeVisible();
});

test("Stockfish judges a review, a retry and any position", async ({ page, site }) => {
  await paste(page, game(), site.url);
  await page.locator(".lessons li", { hasText: "hanging queen on g5" }).getByText("Retry").click();
  await type(page, "Qh4");
  await expect(page.locator(".retry .lost")).toContainText("It allows Nxh4");
  await page.goto(`${site.url}#/explore?moves=f3+e5+g4`);
  await expect(notes(page)).toContainText("Black mates in 1");
  await expect(page.getByText("Judged by Stockfish 18")).toBeVisible();
  for (const notice of ["stockfish/Copying.txt", "licences.txt"])
    expect(await (await page.request.get(site.url + notice)).text()).toContain(
      "General Public License",
    );
});

test.describe(() => {
  test.use({ serviceWorkers: "block" });
  test("where Stockfish cannot be loaded, the model judges and says so", async ({ page, site }) => {
    await page.context().route("**/stockfish.js", (route) => route.abort());
    await paste(page, game(), site.url);
    await expect(page.locator(".lessons li")).toContainText("Qg5??");
    await expect(page.getByText("Stockfish could not be loaded")).toBeVisible();
  });
});

test("a broken PGN gets its reason", async ({ page, site }) => {
  await page.goto(`${site.url}#/review`);
  await page.getByLabel("Paste a PGN").fill("1. e4 e5 2. Ke3 *");
  await button(page, "Review").click();
  await expect(page.getByRole("alert")).toContainText("Ke3");
});

test("the page fetches a Lichess game itself", async ({ context, site }) => {
  const page = await context.newPage();
  await page.route("https://lichess.org/**", (route) =>
    route.fulfill({
      status: route.request().url().includes("/game/export/abcd1234?") ? 200 : 404,
      headers: { "Access-Control-Allow-Origin": "*" },
      body: '[White "Ann"]\n[WhiteElo "1200"]\n[BlackElo "1100"]\n\n1. e4 e5 2. Nf3 Qg5 1-0\n',
    }),
  );
  await page.goto(`${site.url}#/review`);
  const field = page.getByLabel("Your user name");
  await field.fill("nobody");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("Lichess has no player 'nobody'");
  await field.fill("https://lichess.org/abcd1234");
  await field.press("Enter");
  await expect(page.locator(".players")).toContainText("Ann");
});

test("chess.com's games become insights and cards, and a repertoire and traps are worked out", async ({
  context,
  site,
}) => {
  const page = await context.newPage();
  await page.route("https://api.chess.com/pub/player/bob/games/**", (route) =>
    route.fulfill({
      headers: { "Access-Control-Allow-Origin": "*" },
      json: { archives: ["2024/01"], games: [{ pgn: dated(1) }, { pgn: dated(2) }] },
    }),
  );
  await fetchGames(page, "Bob", "chess.com", site.url);
  await page.getByRole("link", { name: "Insights" }).click();
  await expect(page.getByRole("row", { name: "Hanging a piece" }).locator("td").first()).toHaveText(
    "2",
  );
  await page.goto(`${site.url}#/practice/cards`);
  await type(page, "Nc6");
  await expect(page.locator(".retry .won")).toBeVisible();
  await tab(page, "Practice");
  await upload(page, "Choose a file", "1. e4 (1. d4 d5) e5 2. Nf3 Nc6 *");
  await expect(page.locator(".departure")).toContainText("You had prepared Nc6");
  await page.goto(`${site.url}#/explore?moves=e4+e5+Qh5+Nc6&elo=700`);
  await page.getByRole("radio", { name: "Traps" }).check();
  await expect(page.locator(".traps tr", { hasText: "Bc4" })).toContainText("Nf6??");
});

test("a model file can be added, and is still there after a reload", async ({ page, site }) => {
  await page.goto(site.url);
  await page.getByText("Spar against someone").click();
  await upload(page, "A model file", "no model");
  await expect(page.getByRole("alert")).toContainText("annot load the model");
  await page.getByLabel("A model file").setInputFiles("../models/strong.safetensors");
  await expect(page.getByRole("radio", { name: "Strong-2" })).toBeChecked();
  await page.reload();
  await page.getByRole("radio", { name: "Black" }).check();
  await button(page, "Start the game").click();
  await expect(page.locator(".seat.top")).toContainText("strong-2");
  await expect(moves(page)).toHaveCount(1);
});

for (const model of ["human", "strong"]) {
  test(`${model} predicts as it does natively`, async ({ page, site, server }) => {
    const requests: Module.Question[] = [];
    for (let seed = 0; seed < 6; ++seed) {
      const asked = { elo: 900 + 300 * seed, time_control: "180+2", clock: 100 };
      for (const played: string[] = []; played.length < 80;) {
        const request = { ...asked, moves: [...played] };
        const { move } = await server.post<Partial<Module.Choice>>("move", {
          ...request,
          seed,
        });
        if (!move) break;
        requests.push({ ...request, model });
        played.push(move.uci);
      }
    }
    const native = await server.post<Module.Prediction[]>("predict", requests);
    await page.goto(`${site.url}icon.svg`);
    const { answers, milliseconds } = await page.evaluate(
      async ({ url, all }) => {
        const { predict }: typeof Module = await import(url);
        for (const request of all) await predict(request);
        const start = performance.now();
        const given = [];
        for (const request of all) given.push(await predict(request));
        return { answers: given, milliseconds: (performance.now() - start) / all.length };
      },
      { url: `${site.url}hunch.js`, all: requests },
    );
    const gaps = answers.flatMap((answer, i) =>
      answer.moves.map(({ uci, p }) =>
        Math.abs(p - (native[i]?.moves.find((move) => move.uci === uci)?.p ?? Infinity)),
      ),
    );
    const widest = Math.max(...gaps);
    console.log(`${model}: ${requests.length} positions, ${milliseconds} ms each, gap ${widest}`);
    expect(requests.length).toBeGreaterThan(200);
    expect(widest).toBeLessThan(0.01);
  });
}

test("the module runs in Node.js, takes a model file, and survives bad input", async () => {
  const { load }: typeof Module = await import(new URL("hunch.js", SITE).href);
  const hunch = await load({ model: await readFile("../models/strong.safetensors") });
  expect(() => hunch.predict({ fen: "nonsense" })).toThrow(/FEN/);
  expect(hunch.predict({ moves: ["f3", "e5", "g4"] }).moves[0]?.san).toBe("Qh4#");
  await expect(load({ model: new Uint8Array(100) })).rejects.toThrow(/cannot load the model/);
});
