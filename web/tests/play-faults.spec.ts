// What a game and its settings survive: a server that goes away, other tabs, and small screens.
import type { Page } from "@playwright/test";
import {
  board,
  button,
  drag,
  expect,
  fitsTheScreen,
  moves,
  ready,
  tab,
  test,
  type,
} from "./fixtures";
import { result, script, start, turn } from "./playing";
import { Server } from "./server";

for (const typed of ["Nf3", "ng1-f3"]) {
  test(`${typed}, typed while the server is away, is kept and costs no time`, async ({ page }) => {
    const server = await new Server().start();
    try {
      await page.clock.install();
      await start(page, { choose: ["3+0"] }, server.url);
      await ready(page);
      await type(page, "e4");
      await turn(page, 2);
      await server.stop();
      await type(page, typed);
      await expect(page.getByRole("alert")).toContainText("the clocks are stopped");
      const left = await page.getByRole("timer").allTextContents();
      await page.clock.fastForward("10:00");
      await expect(page.getByRole("timer")).toHaveText(left);
      await server.start();
      await turn(page, 4);
      await expect(moves(page).nth(2)).toHaveText("Nf3");
      await expect(page.getByRole("alert")).toBeHidden();
    } finally {
      await server.stop();
    }
  });
}

test("a game goes on after a failure of the server, and after a refusal", async ({ page }) => {
  const answer = (call: string, status: number) =>
    page.route(`**/api/v1/${call}`, (route) => route.fulfill({ status, json: { error: "no" } }), {
      times: 1,
    });
  await start(page);
  await ready(page);
  await answer("position", 500);
  await answer("move", 500);
  await type(page, "e4");
  await turn(page, 2);
  await answer("move", 400);
  await type(page, "Nf3");
  await button(page, "Try again").click();
  await turn(page, 4);
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a takeback while looking back leaves the board live, then and later", async ({ page }) => {
  await start(page, { choose: ["10+0"] });
  for (const [plies, move] of [
    [0, "Nf3"],
    [2, "Nc3"],
  ] as const) {
    await turn(page, plies);
    await type(page, move);
  }
  await turn(page, 4);
  await moves(page).first().click();
  await button(page, "Take back").click();
  await turn(page, 2);
  await expect(board(page)).toHaveAttribute("data-fen", / w KQkq . \d 2$/);
  await drag(page, "a2", "a3");
  await turn(page, 4);
  await expect(board(page)).toHaveAttribute("data-fen", /\/P4N2\/.* 3$/);
});

async function loseAfterAMove(page: Page): Promise<void> {
  await ready(page);
  await type(page, "Nf3");
  await expect(page.locator(".status")).toContainText("Hunch played");
  await button(page, "Resign").click();
  await button(page, "Really?").click();
  await expect(result(page)).toBeVisible();
}

test("only a new, whole game changes the rating, and no tab undoes that", async ({
  page,
  context,
}) => {
  const other = await context.newPage();
  const rating = other.getByRole("slider");
  await other.goto("/#/play");
  await rating.fill("1700");
  await other.getByLabel("Adjust the rating to my results").check();
  await other.reload();
  await expect(rating).toHaveValue("1700");

  await start(page, { moves: "1. e4 {[%clk 0:03:00]} e5 {[%clk 0:02:59]}" });
  await loseAfterAMove(page);
  await start(page);
  await ready(page);
  const old = page.url();
  await start(page);
  await loseAfterAMove(page);
  await expect(rating).toHaveValue("1550");
  await page.reload();
  await page.goto(old);
  await loseAfterAMove(page);

  await other.getByRole("radio", { name: "5+0" }).check();
  await button(other, "Start the game").click();
  await expect(other.locator(".seat.top")).toContainText("1550");
});

test("odds are played again from the same side", async ({ page }) => {
  await start(page, { fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1" });
  await loseAfterAMove(page);
  await button(page, "Play it again").click();
  await expect(page.locator(".status")).toHaveText("You have White. Your move.");
});

test("a capital promotes, and a complaint goes with its cause", async ({ page }) => {
  await script(page, "h8h7");
  await start(page, { fen: "7k/P7/8/8/8/8/P7/K7 w - - 0 1" });
  await ready(page);
  await type(page, "Qd4");
  await expect(page.getByRole("alert")).toContainText("Qd4");
  await drag(page, "a7", "a8");
  await button(page, "Knight").waitFor();
  await page.keyboard.press("Shift+N");
  await expect(moves(page).first()).toHaveText("a8=N");
  await expect(page.getByRole("alert")).toBeHidden();
});

const LONG =
  "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3 f6 g3 g6 h3 h6 a4 a5 b4 b5 c4 c5 d4 d5 e4 e5 f4 f5 g4 g5 h4 h5";

for (const [width, height] of [
  [320, 568],
  [667, 375],
  [844, 390],
  [1280, 640],
] as const) {
  test(`at ${width} by ${height}, the board, the clocks and the last move are in sight`, async ({
    page,
  }) => {
    await page.setViewportSize({ width, height });
    await start(page, { moves: LONG, choose: ["3+2"] });
    await ready(page);
    for (const part of [board(page), ...(await page.getByRole("timer").all())])
      await expect(part).toBeInViewport({ ratio: 0.99 });
    await button(page, "Resign").click();
    await button(page, "Really?").click();
    await page.locator(".moves").scrollIntoViewIfNeeded();
    await expect(moves(page).last()).toBeInViewport({ ratio: 0.9 });
    await fitsTheScreen(page);
    for (const [name, sign] of [
      ["Play", "Play Hunch"],
      ["Review", "My games"],
      ["Practice", "My openings"],
      ["Explore", "White to move"],
    ] as const) {
      await tab(page, name);
      await expect(page.getByRole("heading", { name: sign })).toBeVisible();
      for (const more of await page.locator("summary:visible").all()) await more.click();
      await fitsTheScreen(page);
    }
  });
}
