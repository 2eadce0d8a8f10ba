import { existsSync, readFileSync } from "node:fs";
import {
  board,
  button,
  click,
  expect,
  fitsTheScreen,
  moves,
  needsStockfish,
  ready,
  test,
  type,
} from "./fixtures";
import { game, MOVES, notes, paste } from "./reviewing";

test("a chess.com export, dropped on the page", async ({ page }) => {
  const path = `${process.env.HUNCH_TEST_DATA}/ordinary-pgn/chesscom__export.pgn`;
  test.skip(!existsSync(path) && !process.env.HUNCH_TEST_NO_SKIPS, "needs HUNCH_TEST_DATA");
  await page.goto("/#/review");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "games.pgn"));
      return transfer;
    },
    readFileSync(path, "utf8"),
  );
  const listed = page.locator(".entries a");
  await expect(async () => {
    await page.locator("main").dispatchEvent("drop", { dataTransfer });
    await expect(listed.first()).toBeVisible({ timeout: 2000 });
  }).toPass();
  await listed.filter({ hasText: "425" }).last().click();

  await expect(page.locator(".players")).toContainText("425 on chess.com");
  await expect(page.locator(".players")).toContainText(/Played like.*\d+ to \d+/);
  await expect(page.locator(".players")).not.toContainText("Accuracy");
  await expect(page.getByText("apt install stockfish")).toBeVisible();
  await moves(page).nth(4).click();
  await expect(notes(page)).toContainText(/3\. d4.*of players rated \d+ play this/);
  await expect(notes(page)).toContainText("Took 2.6 s");
  await expect(page.locator("canvas")).toHaveCount(2);
  await page.locator(".chances canvas").click();
  await expect(notes(page)).not.toContainText("3. d4");
  await page.reload();
  await expect(page.locator(".players")).toContainText("WhitePlayer");
});

test("a broken PGN names its fault, and the good games beside it are kept", async ({ page }) => {
  const broken = '[White "Cy"]\n\n1. e4 e5\n2. Ke3 *\n\n';
  await paste(page, broken);
  await expect(page.getByRole("alert")).toContainText(/line 4.*Ke3/);
  await expect(page.getByLabel("Paste a PGN")).toHaveValue(broken);
  await paste(page, "Dear diary");
  await expect(page.getByRole("alert")).toContainText("no game");
  await paste(page, broken + game());
  await expect(page.getByText(/Game 1, line 4.*Ke3/)).toBeVisible();
  await page.locator(".entries a").click();
  await expect(moves(page)).toHaveCount(8);
});

test("it asks for missing ratings, and says nothing of time without clocks", async ({ page }) => {
  await paste(page, MOVES);
  await page.getByLabel("White’s Lichess rating").fill("1234");
  await button(page, "Review").click();
  await expect(page.locator(".players")).toContainText(/1234.*estimated/);
  await moves(page).nth(2).click();
  await expect(notes(page)).toContainText("rated 1234");
  await expect(notes(page)).not.toContainText("Took");
});

test("with Stockfish: a lesson, its reply, a retry, and a line of one's own", async ({
  page,
  stockfish,
}) => {
  await needsStockfish(stockfish);
  await paste(page, game(), stockfish.url);
  await expect(page.getByText("Judged by Stockfish")).toBeVisible();
  const lesson = page.locator(".lessons li", { hasText: "2… Qg5??" });
  await lesson.getByText("allows Nxg5").click();
  await expect(notes(page)).toContainText(/Blunder.*hanging queen.*Punished by 3\. Nxg5/);
  await expect(page.locator(".opening")).toContainText("Left the book with 2… Qg5??");
  const listed = await page
    .locator(".candidates tr", { hasText: "Nc6" })
    .locator("td")
    .last()
    .textContent();

  await lesson.getByText("Retry").click();
  await expect(page.locator(".arrow")).toHaveCount(0);
  await ready(page);
  await click(page, "d8", "h4");
  await expect(page.locator(".retry .lost")).toContainText("It allows Nxh4");
  await button(page, "Try again").click();
  await type(page, "Nc6");
  await expect(page.locator(".retry .won")).toContainText(`Black’s chances: ${listed}`);
  await button(page, "Done").click();

  await type(page, "d3");
  await expect(notes(page)).toContainText(/3\. d3.*Blunder/);
  await button(page, "Back to the game").click();
  await page.keyboard.press("ArrowRight");
  await expect(notes(page)).toContainText("3. Nxg5");
});

test("text from a PGN stays text, and fits a phone", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)><b>AVeryLongNameWithoutAnySpaceInItAtAll</b>";
  await page.setViewportSize({ width: 360, height: 740 });
  await paste(page, game(name) + game(name, "Cy"));
  await expect(page.locator(".entries a").first()).toContainText(name);
  await fitsTheScreen(page);
  await page.locator(".entries a").first().click();
  await expect(page.locator(".players")).toContainText(name);
  await expect(page.locator("main img, main b")).toHaveCount(0);
  await fitsTheScreen(page);
});

test("any position can be explored, and nothing answers back", async ({ page }) => {
  await page.goto("/#/explore");
  await page.getByLabel("FEN").fill("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1");
  await button(page, "Set up").click();
  await expect(page.locator(".candidates tbody tr").first()).toContainText("Ra8#");
  await type(page, "Ra2");
  await expect(notes(page)).toContainText("Black to move");
  await ready(page);
  await click(page, "h7", "h6");
  await expect(moves(page)).toHaveText(["Ra2", "h6"]);
  await expect(board(page)).toHaveAttribute("data-fen", /^6k1\/5pp1\/7p/);
});
