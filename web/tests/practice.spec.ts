// From a review back to the board: playing on, the deck, a repertoire, traps and sparring.
import type { Page } from "@playwright/test";
import {
  board,
  button,
  downloaded,
  drag,
  expect,
  fitsTheScreen,
  moves,
  needsStockfish,
  ready,
  tab,
  test,
  type,
  upload,
} from "./fixtures";
import { result, script, turn } from "./playing";
import { dated, game, notes, paste, stopReviews } from "./reviewing";

async function resign(page: Page): Promise<void> {
  await button(page, "Resign").click();
  await button(page, "Really?").click();
}

test("a position is played again and again, with a tally, and on other terms", async ({ page }) => {
  await paste(page, game());
  await moves(page).nth(3).click();
  await button(page, "Play from here").click();
  await turn(page, 4);
  await expect(page.locator(".seat.top")).toContainText("1100");
  // Hunch plays on, since that is what the player came for.
  await script(page, "h7h6", { resigns: true });
  await type(page, "Nxg5");
  await turn(page, 6);
  await resign(page);
  await button(page, "Play it again").click();
  await turn(page, 4);
  await resign(page);
  await expect(page.locator(".tally")).toHaveText("From here as White: 0 won, 0 drawn, 2 lost.");

  await page.getByRole("link", { name: "Change" }).click();
  await page.getByRole("radio", { name: "Black" }).check();
  await page.getByRole("radio", { name: "3+2" }).check();
  await page.getByRole("slider").fill("2000");
  await button(page, "Start the game").click();
  await turn(page, 5);
  await expect(page.locator(".seat.top")).toContainText(/2000.*03:00/);
  await tab(page, "Play");
  await expect(page.getByRole("slider")).toHaveValue("1500");

  await page.goto("/#/explore?fen=6k1/5ppp/8/8/8/8/8/R3K3+w+-+-+0+1");
  await button(page, "Play from here").click();
  await expect(page.locator(".status")).toBeVisible();
  await ready(page);
  await type(page, "Ra8");
  await expect(result(page)).toContainText("You win");
  await page.goBack();
  await expect(page.locator(".tally")).toContainText("1 won");
});

const NAME = '<b>Ann</b> {\\"';

test("a mistake becomes a card, which takes any good move and comes back", async ({
  page,
  stockfish,
}) => {
  await needsStockfish(stockfish);
  await page.clock.install();
  await page.setViewportSize({ width: 360, height: 740 });
  await paste(page, game(NAME) + game("Cy"), stockfish.url);
  await tab(page, "Practice");
  await expect(page.getByText("1 card: 0 due and 1 new")).toBeVisible();
  await page.getByRole("link", { name: "Practise" }).click();
  await ready(page);
  await drag(page, "d8", "h4");
  await expect(page.locator(".retry .lost")).toContainText("It allows Nxh4");
  await button(page, "Try again").click();
  await type(page, "d6");
  await expect(page.locator(".retry .won")).toContainText("d6 is a good move");
  await expect(page.getByText("comes back in 10 minutes")).toBeVisible();
  await fitsTheScreen(page);
  await button(page, "Next").click();
  await expect(page.getByText("That is all for now")).toBeVisible();

  await page.clock.fastForward("11:00");
  await page.reload();
  await type(page, "Nc6");
  await expect(page.getByText(/comes back in \d+ (hour|day)/)).toBeVisible();
  await button(page, "Play on against Hunch").click();
  await turn(page, 2);

  await tab(page, "Practice");
  const pgn = await downloaded(page, "Export as PGN");
  expect(pgn).toContain(`[White "${NAME}"]`);
  expect(pgn).toContain('[FEN "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2"]');
  const { games } = await stockfish.post<{ games: { plies: number }[] }>("games", { pgn });
  expect(games.map(({ plies }) => plies > 0)).toEqual([true]);

  await page.getByRole("link", { name: "Worksheet" }).click();
  await expect(page.locator(".problems use")).toHaveCount(32);
  await expect(page.locator(".problems")).not.toContainText("Qg5");
  await expect(page.locator(".answers")).toContainText("<b>Ann</b>");
  expect((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(2);
});

const STUDY = `[Event "<i>Mine</i>: Open games"]

1. e4 e5 (1... c5 2. c3 {<b>Then d4.</b> [%cal Gd2d4]}) 2. Nf3 Nc6 3. Bb5 *`;

const bobs = (name: string, text: string) => `[White "Bob"]\n[Black "${name}"]\n\n${text} *\n\n`;

test("a repertoire shows its gaps and where games left it, and is drilled", async ({ page }) => {
  await stopReviews(page);
  await paste(page, bobs("Ann", "1. e4 e5 2. Bc4 Nf6") + bobs("Cy", "1. e4 e6 2. d4") + dated(1));
  await expect(page.getByText("Added 3 games")).toBeVisible();
  await tab(page, "Practice");
  await upload(page, "Choose a file", "1. e4 e5 2. Ke3");
  await expect(page.getByRole("alert")).toContainText("Ke3");
  await upload(page, "Choose a file", STUDY);
  await expect(page.getByRole("heading", { name: "<i>Mine</i>" })).toBeVisible();
  await expect(page.locator(".departure summary")).toContainText([
    /2\. Bc4You had prepared Nf3/,
    /1\. e4 e6You have no answer/,
  ]);
  await page.locator(".gaps").getByText("1. e4 e6").click();
  await expect(moves(page)).toHaveText(["e4", "e6"]);
  await page.goBack();

  await page.getByRole("link", { name: "Drill" }).click();
  await ready(page);
  await type(page, "d4");
  await expect(page.locator(".retry .lost")).toHaveText(
    "d4 is not in your repertoire. You prepared e4.",
  );
  const asked = page.waitForRequest("**/api/v1/move");
  await script(page, "c7c5");
  await drag(page, "e2", "e4");
  const { searchmoves, weights } = (await asked).postDataJSON();
  expect(searchmoves).toEqual(["e7e5", "c7c5"]);
  expect(weights[0]).toBeGreaterThan(weights[1]);
  await expect(page.locator(".line")).toHaveText("1. e4 c5");
  await ready(page);
  await type(page, "c3");
  await expect(page.getByText("c3 <b>Then d4.</b>", { exact: true })).toBeVisible();
  await button(page, "Play on against Hunch").click();
  await turn(page, 4);
});

test("Explore ranks the sound moves by the errors that they invite", async ({
  page,
  stockfish,
}) => {
  await needsStockfish(stockfish);
  await page.goto(`${stockfish.url}/#/explore?moves=e4+e5+Qh5+Nc6&elo=700`);
  await page.getByRole("radio", { name: "Traps" }).check();
  await expect(page.locator(".traps")).not.toContainText("Qxf7+");
  await page.locator(".traps tr", { hasText: "Bc4" }).getByText("Nf6??").click();
  await expect(board(page)).toHaveAttribute("data-fen", /2n2n2\/4p2Q\/2B1P3/);
  await page.getByRole("radio", { name: "The move played" }).check();
  await expect(notes(page)).toContainText("allows mate in 1");
});

const zeds = (black: string) =>
  `[White "Zed"]\n[Black "${black}"]\n[WhiteElo "1830"]\n\n1. h4 e5 2. Rh3 d5 *\n\n`;

test("a named opponent plays their own openings, and then as their rating does", async ({
  page,
  server,
}) => {
  server.served.set("/api/games/user/zed", zeds("Ann") + zeds("Cy"));
  await page.goto("/#/play");
  await page.getByLabel("Hunch takes a person’s time").uncheck();
  await page.getByRole("radio", { name: "Black" }).check();
  await page.getByText("Spar against someone").click();
  await upload(page, "A PGN of their games", zeds("Ann"));
  await page.getByLabel("Which player?").selectOption("Zed");
  await expect(page.getByLabel("Against")).toContainText("Zed, from 1 game");
  await page.getByLabel("Their user name").fill("zed");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Against")).toContainText("Zed, from 2 games");
  await button(page, "Start the game").click();
  await expect(page.locator(".seat.top")).toContainText("Hunch as Zed 1830");
  await turn(page, 1);
  await page.reload();
  await ready(page);
  await type(page, "e5");
  await expect(moves(page)).toHaveText(["h4", "e5", "Rh3"]);
  await ready(page);
  await type(page, "d5");
  await turn(page, 5);
  await tab(page, "Play");
  await expect(page.getByRole("slider")).toHaveValue("1500");
});
