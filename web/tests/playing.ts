import type { Page } from "@playwright/test";
import { button, expect, moves, ready } from "./fixtures";

export interface Terms {
  /** The labels of the radio buttons to choose. */
  choose?: string[];
  minutes?: string;
  fen?: string;
  moves?: string;
}

export async function start(page: Page, terms: Terms = {}, url = "/"): Promise<void> {
  await page.goto(`${url}#/play`);
  await page.getByLabel("Hunch takes a person’s time").uncheck();
  for (const name of terms.choose ?? ["No clock"])
    await page.getByRole("radio", { name, exact: true }).check();
  if (terms.minutes) await page.getByLabel("Minutes").fill(terms.minutes);
  if (terms.fen ?? terms.moves) {
    await page.getByText("Start from a position").click();
    await page.getByLabel("FEN").fill(terms.fen ?? "");
    await page.getByLabel("Moves").fill(terms.moves ?? "");
  }
  await button(page, "Start the game").click();
}

/** Waits until the game has this many moves, and it is the player's turn. */
export async function turn(page: Page, plies: number): Promise<void> {
  await expect(moves(page)).toHaveCount(plies);
  await ready(page);
}

/** Has Hunch answer as told, and only once `gate` settles. */
export async function script(
  page: Page,
  uci: string,
  more = {},
  gate?: Promise<void>,
): Promise<void> {
  const json = { move: { uci }, wait_seconds: 0, resigns: false, offers_draw: false, ...more };
  await page.route("**/api/v1/move", async (route) => (await gate, route.fulfill({ json })), {
    times: 1,
  });
}

export const result = (page: Page) => page.locator(".result");
