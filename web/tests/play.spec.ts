import {
  board,
  button,
  click,
  downloaded,
  drag,
  expect,
  fitsTheScreen,
  moves,
  ready,
  tap,
  test,
  type,
} from "./fixtures";
import { result, script, start, type Terms, turn } from "./playing";
import { Server } from "./server";

test("a whole game to mate, its PGN, and its review", async ({ page, server }) => {
  await start(page, { choose: ["Strong", "15+10"] });
  let plies = 0;
  for (; !(await result(page).isVisible()); plies += 2) {
    const played = await moves(page).allTextContents();
    const answer = await server.post<{ moves: { uci: string; san: string }[] }>("predict", {
      model: "strong",
      moves: played,
    });
    const { uci = "", san = "" } = answer.moves.at(-1) ?? {};
    await ready(page);
    if (plies % 6 === 0) await click(page, uci.slice(0, 2), uci.slice(2, 4));
    else if (plies % 6 === 2) await drag(page, uci.slice(0, 2), uci.slice(2, 4));
    else await type(page, san);
    await expect(moves(page).nth(plies)).toHaveText(san);
    await expect(moves(page)).toHaveCount(plies + 2);
    await expect(result(page).or(page.locator("[data-ready=true]"))).toBeVisible();
  }
  await expect(result(page)).toContainText("Hunch wins by checkmate");

  const pgn = await downloaded(page, "Download PGN");
  expect(pgn).toContain('[TimeControl "900+10"]');
  expect(pgn).toMatch(/#\s+\{\[%clk [\d:.]+\]\}\s+0-1\n$/);
  expect(pgn.match(/%clk/g)).toHaveLength(plies);
  // Hunch's second move took it less than the increment.
  expect(pgn.match(/%clk [\d:]+/g)?.[3]).toMatch(/0:15:(09|10)/);

  await button(page, "Review this game").click();
  await expect(page.locator(".players")).toContainText("Blunders");
  await expect(moves(page)).toHaveCount(plies);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await expect(page.locator(".entries li")).toContainText(["Hunch wins by checkmate"]);
});

test("promotion offers a choice, and can be called off", async ({ page }) => {
  const fen = "6nb/5Ppk/7p/8/8/8/B7/K7 w - - 0 1";
  await start(page, { fen });
  await ready(page);
  await click(page, "f7");
  await expect(page.locator(".target")).toHaveCount(2);
  await click(page, "f8");
  await page.keyboard.press("Escape");
  await expect(button(page, "Queen")).toBeHidden();
  await expect(board(page)).toHaveAttribute("data-fen", fen);
  await drag(page, "f7", "f8");
  await button(page, "Knight").click();
  await expect(moves(page)).toHaveText(["f8=N#"]);
  await expect(result(page)).toContainText("You win by checkmate");
  await expect(page.locator("g[data-square=f8]")).toHaveAttribute("data-piece", "wn");
});

for (const [fen, move, verdict] of [
  [undefined, "e4", "Hunch wins on time"],
  ["4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "Ra2", "Draw by timeout against insufficient material"],
] as const) {
  test(`a flag: ${verdict}`, async ({ page }) => {
    await start(page, { choose: ["Custom"], minutes: "0.03", fen });
    await ready(page);
    await type(page, move);
    await expect(result(page)).toContainText(verdict);
    await expect(page.getByLabel("white clock")).toHaveText("00:00.0");
  });
}

test("a reload, another tab and a restarted server lose nothing", async ({ page, context }) => {
  const server = await new Server().start();
  try {
    await start(page, { choose: ["10+0"] }, server.url);
    await ready(page);
    await type(page, "e4");
    await turn(page, 2);
    await expect(page.getByLabel("white clock")).not.toHaveText(/10:00|09:59/);
    const before = await moves(page).allTextContents();
    await page.reload();
    await expect(moves(page)).toHaveText(before);
    expect(await page.getByLabel("white clock").textContent()).not.toMatch(/10:00|09:59/);

    const tab = await context.newPage();
    await tab.goto(server.url);
    await expect(moves(tab)).toHaveText(before);
    await tab.close();
    await button(page, "Continue here").click();

    await ready(page);
    await server.stop();
    await click(page, "g1", "f3");
    await expect(page.getByRole("alert")).toContainText("The game is saved");
    await server.start();
    await turn(page, 4);
    await expect(page.getByRole("alert")).toBeHidden();
  } finally {
    await server.stop();
  }
});

for (const [reply, expected] of [
  ["e7e6", ["e4", "d5", "Nc3", "e6", "exd5"]],
  ["d5d4", ["e4", "d5", "Nc3", "d4"]],
] as const) {
  test(`a premove is played only if it is legal after ${reply}`, async ({ page }) => {
    let open: (() => void) | undefined;
    await page.route("**/api/v1/move", () => undefined);
    await script(page, reply, {}, new Promise((resolve) => (open = resolve)));
    await start(page, { moves: "1. e4 d5 2. Nc3" });
    await expect(moves(page)).toHaveCount(3);
    await drag(page, "e4", "d5");
    await expect(page.locator("rect.premove")).toHaveCount(2);
    open?.();
    await expect(page.locator("rect.premove")).toHaveCount(0);
    await expect(moves(page)).toHaveText([...expected]);
  });
}

test("typed moves, looking back, flip, takeback, a draw offer and resigning", async ({ page }) => {
  await start(page);
  await ready(page);
  await type(page, "Ke2");
  await expect(page.getByRole("alert")).toContainText("Ke2");
  await type(page, "nf3");
  await turn(page, 2);
  await page.keyboard.press("Home");
  await expect(board(page)).toHaveAttribute("data-fen", / w KQkq - 0 1$/);
  await page.keyboard.press("End");
  await button(page, "Flip the board").click();
  await expect(page.locator(".seat.top")).toContainText("You");
  await button(page, "Offer draw").click();
  await expect(page.locator(".status")).toHaveText("Hunch declines the draw.");
  await button(page, "Take back").click();
  await turn(page, 0);
  await expect(button(page, "Take back")).toBeDisabled();
  await button(page, "Resign").click();
  await button(page, "Really?").click();
  await expect(result(page)).toContainText("Hunch wins by resignation");
});

test("Hunch's own draw offer can be taken", async ({ page }) => {
  await script(page, "e2e4", { offers_draw: true });
  await start(page, { choose: ["Black"] });
  await button(page, "Accept").click();
  await expect(result(page)).toContainText("Draw by agreement");
});

test("Hunch's own draw offer can be declined, or lapses with a move", async ({ page }) => {
  await script(page, "g1f3", { offers_draw: true });
  await script(page, "e2e4", { offers_draw: true });
  await start(page, { choose: ["Black"] });
  await button(page, "Decline").click();
  await expect(page.getByText("Hunch offers a draw")).toBeHidden();
  await type(page, "e5");
  await turn(page, 3);
  await page.reload();
  await expect(page.getByText("Hunch offers a draw")).toBeVisible();
  await ready(page);
  await type(page, "Nc6");
  await turn(page, 5);
  await expect(page.getByText("Hunch offers a draw")).toBeHidden();
});

test("Hunch takes its time until that is switched off", async ({ page }) => {
  await script(page, "e2e4", { wait_seconds: 40 });
  await page.goto("/");
  await page.getByRole("radio", { name: "Black" }).check();
  const asked = page.waitForResponse("**/api/v1/move");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, "Start the game").click();
  await asked;
  await page.clock.runFor(20_000);
  await expect(moves(page)).toHaveCount(0);
  await page.getByLabel("Hunch takes a person’s time").uncheck();
  await page.clock.runFor(1000);
  await expect(moves(page)).toHaveText(["e4"]);
});

test("Hunch can lose on time", async ({ page }) => {
  await script(page, "e2e4");
  await page.goto("/");
  await page.getByRole("radio", { name: "Black" }).check();
  await page.getByRole("radio", { name: "3+2" }).check();
  await button(page, "Start the game").click();
  await turn(page, 1);
  await script(page, "g1f3", { runs_out_of_time: true });
  const asked = page.waitForRequest("**/api/v1/move");
  await type(page, "e5");
  expect((await asked).postDataJSON()).toMatchObject({ loses_on_time: true });
  await expect(result(page)).toContainText("You win on time");
  await expect(moves(page)).toHaveText(["e4", "e5"]);
});

for (const [reason, terms, move] of [
  ["threefold repetition", { moves: "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", choose: ["Black"] }, "Ng8"],
  ["the fifty-move rule", { fen: "4k3/8/8/8/8/8/8/R3K3 w - - 99 80" }, "Ra2"],
  ["stalemate", { fen: "7k/8/8/6Q1/8/8/8/K7 w - - 0 1" }, "Qg6"],
  ["insufficient material", { fen: "4k3/8/8/8/8/8/4r3/4KB2 w - - 0 1" }, "Kxe2"],
] satisfies [string, Terms, string][]) {
  test(`a draw by ${reason}`, async ({ page }) => {
    await start(page, terms);
    await ready(page);
    await type(page, move);
    await expect(result(page)).toContainText(`Draw by ${reason}`);
  });
}

test("ratings adapt, and a bad start is refused", async ({ page }) => {
  await start(page, { fen: "8/8/8/8/8/8/8/4K3 w - - 0 1" });
  await expect(page.getByRole("alert")).toContainText("king");
  await page.getByLabel("FEN").clear();
  await page.getByLabel("Adjust the rating to my results").check();
  await expect(page.getByRole("alert")).toBeHidden();
  await script(page, "e7e5", { resigns: true });
  await script(page, "d7d5");
  await button(page, "Start the game").click();
  await ready(page);
  await type(page, "d4");
  await turn(page, 2);
  await type(page, "c4");
  await expect(result(page)).toContainText("You win by resignation");
  await page.reload();
  await button(page, "Rematch").click();
  await expect(page.locator(".seat.top")).toContainText("1650");
});

test("only the ratings that the card vouches for are offered as opponents", async ({ page }) => {
  const { models } = await (await page.request.get("/api/v1/models")).json();
  const [low, high] = models[0].vouched_ratings.map(String);
  await page.goto("/#/play");
  await page.evaluate(() =>
    localStorage.setItem("hunch.settings", JSON.stringify({ elo: 2800, adaptive: true })),
  );
  await page.reload();
  const slider = page.getByRole("slider");
  await expect(slider).toHaveAttribute("min", low);
  await expect(slider).toHaveValue(high);
  await script(page, "e7e5", { resigns: true });
  await script(page, "d7d5");
  await button(page, "Start the game").click();
  await ready(page);
  await expect(page.locator(".seat.top")).toContainText(high);
  await type(page, "d4");
  await turn(page, 2);
  await type(page, "c4");
  await expect(page.getByText(`Your next opponent is rated ${high}.`)).toBeVisible();

  await page.goto("/#/explore?elo=2800");
  await expect(page.getByText("Not vouched for")).toBeVisible();
});

test("a server's token is asked for", async ({ page }) => {
  const server = await new Server(["--no-engine"], { HUNCH_TOKEN: "open-sesame" }).start();
  try {
    await page.goto(server.url);
    await page.getByLabel("Token").fill("wrong");
    await button(page, "Continue").click();
    await expect(page.getByRole("alert")).toHaveText("That token was refused.");
    await page.getByLabel("Token").fill("open-sesame");
    await button(page, "Continue").click();
    await expect(button(page, "Start the game")).toBeVisible();
  } finally {
    await server.stop();
  }
});

test("light and dark follow the system until one is chosen", async ({ page }) => {
  const root = page.locator("html");
  await page.goto("/");
  await expect(root).toHaveCSS("background-color", "rgb(241, 239, 235)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(root).toHaveCSS("background-color", "rgb(23, 22, 20)");
  await button(page, "Switch between light and dark").click();
  await page.reload();
  await expect(root).toHaveCSS("background-color", "rgb(241, 239, 235)");
});

test.describe("on a phone", () => {
  test.use({
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
    colorScheme: "dark",
  });

  test("taps move, and castle by way of the rook", async ({ page }) => {
    await start(page, { moves: "e4 e5 Nf3 Nf6 Bc4 Bc5", choose: ["3+2"] });
    await ready(page);
    await tap(page, "e1", "h1");
    await expect(moves(page).nth(6)).toHaveText("O-O");
    await fitsTheScreen(page);
  });
});
