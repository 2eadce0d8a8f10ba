import type * as T from "./types";

/**
 * All that the page asks of Hunch, the rules included. Nothing outside this folder knows whether a
 * server or something else stands behind it.
 */
export interface Engine {
  models(): Promise<T.Catalogue>;
  position(line: T.Line): Promise<T.Position>;
  move(request: T.Situation & { model: string; last_draw_offer: number }): Promise<T.Choice>;
  takesDraw(request: T.Situation & { model: string; asked: T.Color }): Promise<boolean>;
  pgn(sheet: T.Scoresheet): Promise<string>;
  /** `player` is whose games they may be. */
  games(pgn: string, player?: string): Promise<T.GameList>;
  lichess(source: string, max: number, signal: AbortSignal): Promise<T.GameList>;
  /** `onPartial` gets the review as it grows. */
  review(
    request: T.ReviewRequest,
    signal: AbortSignal,
    onPartial?: (review: T.Review) => void,
  ): Promise<T.Review>;
  explore(request: T.ExploreRequest, signal: AbortSignal): Promise<T.Exploration>;
}

type Call = <Answer>(name: string, body?: object, signal?: AbortSignal) => Promise<Answer>;

/** From something that answers the calls of the HTTP API. */
export function engineOver(call: Call): Engine {
  return {
    models: () => call("models"),
    position: (line) => call("position", line),
    move: (request) => call("move", request),
    takesDraw: async (request) => (await call<{ accepts: boolean }>("draw", request)).accepts,
    pgn: async (sheet) => (await call<{ pgn: string }>("pgn", sheet)).pgn,
    games: (pgn, player) => call("games", { pgn, player }),
    lichess: (source, max, signal) => call("lichess", { source, max }, signal),
    review: async (request, signal, onPartial) => {
      const body = { ...request, partial: true };
      for (;;) {
        const [review] = (await call<{ games: [T.Review] }>("review", body, signal)).games;
        if (review.progress === undefined) return review;
        signal.throwIfAborted();
        onPartial?.(review);
      }
    },
    explore: (request, signal) => call("explore", request, signal),
  };
}

/** The engine is away or busy, and the same request may work later. */
export class Unavailable extends Error {}

/** The request is over the engine's limit on size. */
export class TooLarge extends Error {}

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

/** Asks again for as long as the engine is unavailable and the answer is wanted. */
export async function retryWhileUnavailable<Answer>(
  ask: () => Promise<Answer>,
  signal: AbortSignal,
  onWait?: (reason: Unavailable) => void,
): Promise<Answer> {
  for (;;) {
    try {
      const answer = await ask();
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Unavailable)) throw error;
      onWait?.(error);
      await pause(1, signal);
    }
  }
}

export async function pause(seconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  signal.throwIfAborted();
}
