// My games: where they come from, and that they last.
import type { Page } from "@playwright/test";
import {
  button,
  downloaded,
  expect,
  needsStockfish,
  ready,
  tab,
  test,
  type,
  upload,
} from "./fixtures";
import { result, start, turn } from "./playing";
import { dated, fetchGames, game, listed, paste, stopReviews, upTo } from "./reviewing";

const holds = (page: Page, games: number | string) =>
  expect(page.getByRole("heading", { name: "My games" })).toHaveText(`My games ${games}`);

const recordsOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const blitzAndRapid = (number: number) => dated(number, number % 2 ? "180+0" : "600+5");

test("a Lichess name is fetched in parts, and again for what is new", async ({ page, server }) => {
  let played = 250;
  server.served.set("/api/games/user/Bob", (query) =>
    upTo(played)
      .toReversed()
      .filter((day) => Date.UTC(2024, 0, day) >= Number(query.get("since") ?? 0))
      .filter((day) => Date.UTC(2024, 0, day) <= Number(query.get("until") ?? Infinity))
      .slice(0, Number(query.get("max")))
      .map((day) => dated(day))
      .join(""),
  );
  await stopReviews(page);
  await fetchGames(page, "nobody");
  await expect(page.getByRole("alert")).toContainText("Lichess has no player 'nobody'");
  await fetchGames(page, "Bob");
  await holds(page, 200);
  await button(page, "Older").click();
  await holds(page, 250);
  await expect(button(page, "Older")).toBeHidden();
  await button(page, "Fetch new").click();
  await expect(page.getByText("No game was new")).toBeVisible();

  played = 700;
  await page.reload();
  await button(page, "Fetch new").click();
  await expect(page.getByText("Added 450 games")).toBeVisible();
  await expect(listed(page).first()).toContainText("Player 700");
  await paste(page, dated(3).replaceAll("Bob", "BOB") + dated(701));
  await expect(page.getByText("Added 1 game. 1 had been added already.")).toBeVisible();
});

test("a chess.com name is fetched by the month, without other variants", async ({
  page,
  server,
}) => {
  const months = new Map([
    ["2024/01", [1, 2]],
    ["2024/02", [40]],
    ["2024/03", [70]],
  ]);
  const asked: string[] = [];
  const base = "/pub/player/bob/games";
  const publish = () => {
    const archives = [...months.keys()].map((month) => `https://api.chess.com${base}/${month}`);
    server.served.set(`${base}/archives`, JSON.stringify({ archives }));
    for (const [month, days] of months) {
      const games = [
        ...days.map((day) => ({ pgn: dated(day), rules: "chess" })),
        { pgn: game("Odd"), rules: "chess960" },
        { rules: "bughouse" },
      ];
      server.served.set(`${base}/${month}`, () => (asked.push(month), JSON.stringify({ games })));
    }
  };
  publish();
  await fetchGames(page, "nobody", "chess.com");
  await expect(page.getByRole("alert")).toHaveText("chess.com has no player 'nobody'.");
  await fetchGames(page, "https://www.chess.com/member/Bob");
  await expect(page.getByText("Added 4 games")).toBeVisible();
  months.set("2024/03", [70, 71]).set("2024/04", [100]);
  publish();
  asked.length = 0;
  await button(page, "Fetch new").click();
  await expect(page.getByText("Added 2 games")).toBeVisible();
  expect(asked).toEqual(["2024/04", "2024/03"]);
});

test("five thousand games come from one file, and the list shows a few", async ({ page }) => {
  const long = `{${"A comment. ".repeat(100)}} 1. e4`;
  const texts = upTo(5000).map((day) => blitzAndRapid(day).replace("1. e4", long));
  texts[4499] = '[White "Cy"]\n\n1. e4 e5\n2. Ke3 *\n\n';
  await stopReviews(page);
  await page.goto("/#/review");
  await upload(page, "Choose a file", texts.join(""));
  await expect(page.getByText(`Game 4500, line ${4499 * 10 + 4}: 'Ke3'`)).toBeVisible();
  await expect(page.getByLabel("In these games, I am")).toHaveValue("Bob");
  await page.reload();
  await holds(page, 4999);
  await expect(listed(page)).toHaveCount(30);
  await expect(page.getByText("with 50 games to go")).toBeVisible();

  await page.getByText("Choose games").click();
  await page.getByLabel("From").fill("2024-01-10");
  await page.getByLabel("To", { exact: true }).fill("2024-01-14");
  await page.getByLabel("Speed").selectOption("rapid");
  await expect(listed(page)).toContainText(["Player 14", "Player 12", "Player 10"]);
  await page.getByLabel("Find a game").fill("player 12");
  await listed(page).click();
  await page.getByRole("link", { name: "My games" }).click();
  await holds(page, "1 of 4999");
});

test("the newest are reviewed in the background, and summed up against peers", async ({
  page,
  stockfish,
}) => {
  await needsStockfish(stockfish);
  await paste(page, upTo(24).map(blitzAndRapid).join(""), stockfish.url);
  await page.getByRole("link", { name: "Insights" }).click();
  await expect(page.getByRole("heading", { name: "Over 24 games" })).toBeVisible();
  const finding = page.locator(".finding", { hasText: "Hanging a piece: 24 errors" });
  await finding.locator("summary").click();
  await finding.getByRole("link").first().click();
  await expect(page.locator(".study h2")).toContainText("2… Qg5??");

  await page.route("**/api/v1/review", (route) => route.abort());
  await page.goBack();
  await page.reload();
  await page.getByText("Choose games").click();
  await page.getByLabel("Review the newest").selectOption("20");
  await expect(page.getByText("Hanging a piece: 20 errors")).toBeVisible();
  await page.getByLabel("From").fill("2024-01-20");
  await expect(page.getByText("too few games to tell")).toBeVisible();
  await expect(page.locator(".finding")).toHaveCount(0);
});

test("without Stockfish, the insights count blunders and say what is missing", async ({ page }) => {
  await paste(page, dated(1) + dated(2));
  await page.getByRole("link", { name: "Insights" }).click();
  await expect(page.getByRole("row", { name: "Opening" }).locator("td")).toHaveText(["8", "2"]);
  await expect(page.getByText("It takes Stockfish to compare")).toBeVisible();
});

test("a game against Hunch is added once, and stays out when it is removed", async ({ page }) => {
  await start(page);
  await ready(page);
  await type(page, "e4");
  await turn(page, 2);
  await button(page, "Resign").click();
  await button(page, "Really?").click();
  await expect(result(page)).toBeVisible();
  const pgn = await downloaded(page, "Download PGN");
  await tab(page, "Review");
  await expect(listed(page)).toContainText([/You.*Hunch/]);
  await paste(page, pgn + dated(1));
  await holds(page, 2);
  await listed(page).first().click();
  await button(page, "Remove this game").click();
  await button(page, "Really remove it?").click();
  await holds(page, 1);
  await page.reload();
  await expect(listed(page)).toContainText([/Player 1/]);
  await holds(page, 1);
});

test("a game and a rating that version 1 saved are still there", async ({ page }) => {
  const saved = {
    settings: {
      color: "white",
      model: "human",
      elo: 1650,
      control: null,
      humanTime: true,
      adaptive: true,
      adapted: 1,
    },
    "game.old": {
      id: "old",
      started: 1.7e12,
      color: "black",
      model: "human",
      elo: 1500,
      control: null,
      humanTime: true,
      adapts: true,
      start: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
      moves: ["f2f3", "e7e5", "g2g4", "d8h4"],
      given: 0,
      clocks: [null, null, null, null],
      left: { white: 0, black: 0 },
      lastDrawOffer: 0,
      drawOffered: false,
      result: "0-1",
      reason: "checkmate",
    },
  };
  await page.goto("/icon.svg");
  await page.evaluate((all) => {
    for (const [key, value] of Object.entries(all))
      localStorage.setItem(`hunch.${key}`, JSON.stringify(value));
  }, saved);
  await page.goto("/#/play/old");
  await expect(result(page)).toContainText("You win by checkmate");
  await tab(page, "Play");
  await expect(page.getByRole("slider")).toHaveValue("1650");
  await tab(page, "Review");
  await expect(listed(page)).toContainText([/Hunch 1500 – You/]);
});

test("the library is exported and imported whole, and a bad file changes nothing", async ({
  page,
  browser,
  server,
}) => {
  await page.goto("/#/practice");
  await upload(page, "Choose a file", "1. e4 e5 2. Nf3 *");
  await expect(page.getByText("Gaps")).toBeVisible();
  await paste(page, dated(1) + dated(2));
  await expect(listed(page).filter({ hasText: "1 blunder" })).toHaveCount(2);
  await page.goto("/#/practice/cards");
  await button(page, "Show the answer").click();
  await expect(page.getByText("comes back in 10 minutes")).toBeVisible();
  await tab(page, "Review");
  const whole = await downloaded(page, "Export the library");

  const other = await browser.newPage();
  await other.route("**/api/v1/review", (route) => route.abort());
  await other.goto(`${server.url}/#/review`);
  for (const [text, reason] of [
    [whole.replace('"hunch_library":1', '"hunch_library":2'), "from a newer Hunch"],
    [whole.slice(0, whole.lastIndexOf('{"shelf"')), "cut off"],
    [whole.replace('"plies":8', '"plies":{}'), "Line 2 of this library is damaged"],
  ] as const) {
    await upload(other, "Choose a file", text);
    await expect(other.getByRole("alert")).toContainText(reason);
    await expect(listed(other)).toHaveCount(0);
  }
  for (const outcome of ["Added 2 games", "No game was new"]) {
    await upload(other, "Choose a file", `\ufeff${whole.replaceAll("\n", "\r\n")}`);
    await expect(other.getByText(outcome)).toBeVisible();
  }
  await other.reload();
  expect(recordsOf(await downloaded(other, "Export the library"))).toEqual(recordsOf(whole));
  await listed(other).first().click();
  await expect(other.locator(".lessons li")).toContainText("Qg5??");
  await other.close();
});

test("a full store says so, loses nothing, and catches up when there is room", async ({ page }) => {
  await stopReviews(page);
  await paste(page, dated(1) + dated(2));
  await holds(page, 2);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...given) {
      if (this.name === "texts") throw new DOMException("", "QuotaExceededError");
      return put.apply(this, given);
    };
    addEventListener("room", () => (IDBObjectStore.prototype.put = put));
  });
  await paste(page, dated(3) + dated(4));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(await downloaded(page, "Export the library")).toContain('[White \\"Player 4');
  const other = await page.context().newPage();
  await other.goto(page.url());
  await holds(other, 2);

  await page.evaluate(() => dispatchEvent(new Event("room")));
  await paste(page, dated(5) + dated(6));
  await expect(page.getByRole("alert")).toBeHidden();
  await other.reload();
  await holds(other, 6);
  await paste(page, dated(7) + dated(8));
  await holds(other, 8);
});

test("a browser that refuses a database still reviews, and says what will not last", async ({
  page,
}) => {
  await page.addInitScript(() => {
    indexedDB.open = () => {
      throw new DOMException("", "SecurityError");
    };
  });
  await paste(page, game());
  await expect(page.locator(".lessons li")).toContainText("Qg5??");
  await expect(page.getByRole("alert")).toContainText("refuses to store the library");
});
