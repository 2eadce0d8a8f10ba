import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";
import { Server } from "./server";

export { expect };

/** Every test also fails on a script error, or on anything that is loaded from elsewhere. */
export const test = base.extend<object, { server: Server; stockfish: Server }>({
  server: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures from the pattern.
    async ({}, provide) => {
      const server = await new Server().start();
      await provide(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  /** One whose judge is Stockfish, with short searches. */
  stockfish: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures from the pattern.
    async ({}, provide) => {
      const server = await new Server(["--nodes", "5000"], {
        PATH: process.env.PATH ?? "",
      }).start();
      await provide(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, provide) => provide(server.url),
  page: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) faults.push(request.url());
    });
    await provide(page);
    expect(faults).toEqual([]);
  },
});

export const board = (page: Page) => page.locator("section.board");
export const moves = (page: Page) => page.locator(".moves button");
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const square = (page: Page, name: string) => page.locator(`rect[data-square=${name}]`);

export const ready = (page: Page) => expect(board(page)).toHaveAttribute("data-ready", "true");

export async function click(page: Page, ...squares: string[]): Promise<void> {
  for (const name of squares) await square(page, name).click();
}

export async function tap(page: Page, ...squares: string[]): Promise<void> {
  for (const name of squares) await square(page, name).tap();
}

export async function drag(page: Page, from: string, to: string): Promise<void> {
  await square(page, from).dragTo(square(page, to), { steps: 4 });
}

export async function type(page: Page, move: string): Promise<void> {
  await page.getByLabel("Type a move").fill(move);
  await page.keyboard.press("Enter");
}

export async function fitsTheScreen(page: Page): Promise<void> {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(
    page.viewportSize()?.width,
  );
}

export async function needsStockfish(server: Server): Promise<void> {
  const { judge } = await (await fetch(`${server.url}/api/v1/models`)).json();
  test.skip(!judge.engine && !process.env.HUNCH_TEST_NO_SKIPS, "needs Stockfish");
}

export async function tab(page: Page, name: string): Promise<void> {
  const link = page.getByRole("navigation").getByRole("link", { name });
  await link.click();
  await expect(link).toHaveAttribute("aria-current", "page");
}

/** The text of the file that a button gives. */
export async function downloaded(page: Page, name: string): Promise<string> {
  const download = page.waitForEvent("download");
  await button(page, name).first().click();
  return readFileSync(await (await download).path(), "utf8");
}

export async function upload(page: Page, label: string, text: string): Promise<void> {
  const file = { name: "file", mimeType: "text/plain", buffer: Buffer.from(text) };
  await page.getByLabel(label).setInputFiles(file);
}
