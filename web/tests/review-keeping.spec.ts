// What lasts through a reload and the way back, and what the screens say when something fails.
import type { Page } from "@playwright/test";
import { board, button, expect, fitsTheScreen, moves, ready, tab, test, type } from "./fixtures";
import { fetchGames, game, listed, notes, paste } from "./reviewing";

const players = (page: Page) => page.locator(".players");
const finished = (page: Page) => expect(page.getByText("Worth studying")).toBeVisible();

/** Whose first rank is at the foot of the board. */
async function bottom(page: Page): Promise<string> {
  const [first, last] = await Promise.all(
    ["a1", "a8"].map((name) => page.locator(`rect[data-square=${name}]`).boundingBox()),
  );
  return (first?.y ?? 0) > (last?.y ?? 0) ? "white" : "black";
}

test("a finished review is not made again after a reload", async ({ page }) => {
  await paste(page, game());
  await finished(page);
  await page.route("**/api/v1/review", (route) => route.abort());
  await page.reload();
  await finished(page);
  await expect(page.locator(".lessons li")).toContainText("Qg5??");
});

test("a review can be stopped, and goes on", async ({ page }) => {
  const { promise: released, resolve: release } = withResolvers();
  await page.route("**/api/v1/review", (route) => released.then(() => route.continue()));
  await paste(page, game());
  const aborted = page.waitForEvent("requestfailed");
  await button(page, "Stop").click();
  await aborted;
  await expect(page.getByText("Stopped before the end")).toBeVisible();
  release();
  await button(page, "Go on").click();
  await finished(page);
});

function withResolvers(): { promise: Promise<void>; resolve: () => void } {
  const made = {} as ReturnType<typeof withResolvers>;
  made.promise = new Promise((resolve) => (made.resolve = resolve));
  return made;
}

test("a late answer from Lichess leaves the open screen alone", async ({ page, server }) => {
  server.served.set("/api/games/user/Bob", game());
  const { promise: released, resolve: release } = withResolvers();
  await page.route("**/api/v1/archive", (route) => released.then(() => route.continue()));
  const asked = page.waitForRequest("**/api/v1/archive");
  await fetchGames(page, "Bob");
  await asked;
  const aborted = page.waitForEvent("requestfailed");
  await tab(page, "Explore");
  await aborted;
  release();
  await type(page, "e4");
  await expect(moves(page)).toHaveText(["e4"]);
  expect(page.url()).toContain("#/explore");
});

test("Black's game opens with Black below, and only Black's lessons", async ({ page, server }) => {
  server.served.set("/game/export/abcd1234", game());
  await fetchGames(page, "https://lichess.org/abcd1234/black");
  await finished(page);
  expect(await bottom(page)).toBe("black");

  server.served.set("/api/games/user/bob", game("Di"));
  await fetchGames(page, "bob");
  await listed(page).filter({ hasText: "Di" }).click();
  await finished(page);
  expect(await bottom(page)).toBe("black");
  // The name is remembered.
  await paste(page, game("Cy"));
  await expect(players(page)).toContainText("Cy");
  expect(await bottom(page)).toBe("black");
  await paste(page, game("Bob", "Cy"));
  await finished(page);
  expect(await bottom(page)).toBe("white");
  await expect(page.locator(".lessons li")).toHaveCount(0);
});

test("a page of errors is not shown", async ({ page }) => {
  await page.route("**/api/v1/games", (route) =>
    route.fulfill({ status: 502, body: "<html><h1>Bad Gateway</h1></html>" }),
  );
  await paste(page, game());
  await expect(page.getByRole("alert")).toHaveText(
    "Hunch's server gave no proper answer (status 502).",
  );
});

const showsTheSicilian = async (shown: Page) => {
  await expect(moves(shown)).toHaveText(["e4", "c5", "Nf3"]);
  await expect(board(shown)).toHaveAttribute("data-fen", /2p5\/4P3\/8\//);
  await expect(shown.getByLabel("Lichess rating")).toHaveValue("1900");
};

test("Explore keeps its position through a reload, Back and a link", async ({ page, context }) => {
  await page.goto("/#/explore");
  for (const move of ["e4", "c5", "Nf3"]) {
    await ready(page);
    await type(page, move);
    await expect(moves(page).last()).toHaveText(move);
  }
  await button(page, "Previous move").click();
  await page.getByLabel("Lichess rating").fill("1900");
  await expect(notes(page)).toContainText("Played at 1900");
  await expect(page.locator(".about")).toContainText("Sicilian Defense");
  await page.reload();
  await showsTheSicilian(page);
  await tab(page, "Play");
  await page.goBack();
  await showsTheSicilian(page);
  await tab(page, "Review");
  await tab(page, "Explore");
  await showsTheSicilian(page);
  const other = await context.newPage();
  await other.goto(page.url());
  await showsTheSicilian(other);

  await page.goto("/#/explore?moves=e2e4+<b>");
  await expect(page.getByRole("alert")).toContainText("'<b>'");
  await page.getByText("Start over").click();
  await expect(moves(page)).toHaveCount(0);
  await ready(page);
});

test("on a phone, Explore's board is in sight of its controls", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("/#/explore?moves=e4");
  for (const control of [
    page.getByLabel("Lichess rating"),
    page.getByLabel("FEN"),
    page.locator(".candidates button").last(),
  ]) {
    await control.scrollIntoViewIfNeeded();
    await expect(control).toBeInViewport();
    await expect(board(page)).toBeInViewport({ ratio: 0.99 });
  }
  await fitsTheScreen(page);
});
