import type { Page } from "@playwright/test";
import { button } from "./fixtures";

/** Black gives the queen away for nothing. */
export const MOVES = "1. e4 e5 2. Nf3 Qg5 3. Nxg5 h6 4. Nf3 d6 1-0";

export const game = (white = "Ann", black = "Bob") =>
  `[White "${white}"]\n[Black "${black}"]\n[WhiteElo "1200"]\n[BlackElo "1100"]\n\n${MOVES}\n\n`;

export async function paste(page: Page, pgn: string, url = "/"): Promise<void> {
  await page.goto(`${url}#/review`);
  await page.getByLabel("Paste a PGN").fill(pgn);
  await button(page, "Review").click();
}

export const notes = (page: Page) => page.locator(".study");

export const listed = (page: Page) => page.locator(".library .entries a");

export async function fetchGames(
  page: Page,
  name: string,
  site = "lichess",
  url = "/",
): Promise<void> {
  await page.goto(`${url}#/review`);
  await page.getByLabel("Your user name").fill(name);
  await page.getByLabel("Site").selectOption(site);
  await button(page, "Fetch").click();
}

/** Bob's game with Black against "Player N", on the Nth day from the start of 2024. */
export function dated(number: number, control = "180+0"): string {
  const date = new Date(Date.UTC(2024, 0, number)).toISOString().slice(0, 10).replaceAll("-", ".");
  return `[Event "?"]\n[UTCDate "${date}"]\n[TimeControl "${control}"]\n${game(`Player ${number}`)}`;
}

export const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

/** For tests that are not about the reviews in the background. */
export const stopReviews = (page: Page) =>
  page.addInitScript(() => localStorage.setItem("hunch.background", '{"stopped":true}'));
