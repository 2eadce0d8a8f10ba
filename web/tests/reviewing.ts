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
