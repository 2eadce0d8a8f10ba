import type * as T from "./types";

/**
 * All that the page asks of Hunch, the rules included. Nothing outside this folder knows whether a
 * server or something else stands behind it.
 */
export interface Engine {
  models(): Promise<T.Catalogue>;
  position(line: T.Line): Promise<T.Position>;
  move(request: T.MoveRequest): Promise<T.Choice>;
  takesDraw(request: T.Situation & { model: string; asked: T.Color }): Promise<boolean>;
  pgn(sheet: T.Scoresheet): Promise<string>;
  /** Of a text of any length. `player` is whose games they may be. */
  games(pgn: string, player?: string, allowEmpty?: boolean): Promise<T.GameList>;
  /** What a site sends for a player, and their user name. */
  archive(request: T.ArchiveRequest, signal: AbortSignal): Promise<{ name: string; text: string }>;
  lichess(source: string, max: number, signal: AbortSignal): Promise<T.GameList>;
  /** `onPartial` gets the review as it grows. */
  review(
    request: T.ReviewRequest,
    signal: AbortSignal,
    onPartial?: (review: T.Review) => void,
  ): Promise<T.Review>;
  explore(request: T.ExploreRequest, signal: AbortSignal): Promise<T.Exploration>;
  traps(situation: T.Situation, signal: AbortSignal): Promise<T.Traps>;
  insights(games: T.PeerRow[][]): Promise<T.Insights>;
  repertoire(request: T.RepertoireRequest, signal: AbortSignal): Promise<T.Repertoire>;
  opponent(pgn: string, player: string): Promise<T.Opponent>;
  /** Adds a model file to the catalogue, and gives its name there. A server does not take any. */
  addModel?(file: File): Promise<string>;
}

type Call = <Answer>(name: string, body?: object, signal?: AbortSignal) => Promise<Answer>;

/** Cuts a text before some of its games' first tags, into parts that one request can hold. */
function partsOf(pgn: string): string[] {
  const [MOST_GAMES, MOST_LENGTH] = [1000, 1e6];
  const parts: string[] = [];
  let [start, games] = [0, 0];
  for (const { index } of pgn.matchAll(/^\[\w+ "(?<=[^\]\s]\s+\[\w+ ")/gm)) {
    if (++games < MOST_GAMES && index - start < MOST_LENGTH) continue;
    parts.push(pgn.slice(start, index));
    [start, games] = [index, 0];
  }
  return [...parts, pgn.slice(start)];
}

async function listGames(call: Call, pgn: string, player?: string, allowEmpty = false) {
  const parts = partsOf(pgn);
  const all: T.GameList = { games: [], skipped: [], player: null, more: false };
  let lines = 0;
  for (const [index, part] of parts.entries()) {
    const list = await call<T.GameList>("games", {
      pgn: part,
      player: all.player ?? player,
      allow_empty: allowEmpty || all.games.length > 0 || index + 1 < parts.length,
    });
    if (list.more) throw new Error("these games have no tags, and are too many to read without");
    const before = all.games.length + all.skipped.length;
    for (const game of list.games) all.games.push({ ...game, game: before + game.game });
    for (const { game, line, detail } of list.skipped)
      all.skipped.push({ game: before + game, line: lines + line, detail });
    all.player ??= list.player;
    lines += part.split(/\r\n?|\n/).length - 1;
  }
  return all;
}

/** From something that answers the calls of the HTTP API. */
export function engineOver(call: Call): Engine {
  return {
    models: () => call("models"),
    position: (line) => call("position", line),
    move: (request) => call("move", request),
    takesDraw: async (request) => (await call<{ accepts: boolean }>("draw", request)).accepts,
    pgn: async (sheet) => (await call<{ pgn: string }>("pgn", sheet)).pgn,
    games: (...given) => listGames(call, ...given),
    archive: (request, signal) => call("archive", request, signal),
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
    traps: (situation, signal) => call("traps", situation, signal),
    insights: (games) => call("insights", { games }),
    repertoire: (request, signal) => call("repertoire", request, signal),
    opponent: (pgn, player) => call("opponent", { pgn, player }),
  };
}

/** The engine is away, busy or has failed, and the same request may work later. */
export class Unavailable extends Error {}

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  const first = text.startsWith("chess.com") ? "c" : text.charAt(0).toUpperCase();
  return first + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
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
