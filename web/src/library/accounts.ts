// Fetching a player's public games from Lichess or chess.com, a part at a time.
import type { Engine } from "../engine/engine";
import type { GameList, Site } from "../engine/types";
import { type Library, sideOf } from "./library";
import { type Account, put } from "./records";

export const SITES = [
  ["lichess", "Lichess"],
  ["chess.com", "chess.com"],
] as const;

/** Lichess gives this many games at a time, and a fetch of older ones stops after about as many. */
export const PART = 200;

/** In seconds since 1970. */
interface Span {
  since?: number;
  until?: number;
}

/** A player's games come in parts, from the newest. `before` is where any older ones end. */
type Parts = AsyncGenerator<{ name: string; list: GameList; before: number | null }>;

async function* lichessParts(
  engine: Engine,
  typed: string,
  span: Span,
  signal: AbortSignal,
): Parts {
  for (let { until } = span; ;) {
    const request = { site: "lichess" as const, name: typed, since: span.since ?? 0, until };
    const { name, text } = await engine.archive(request, signal);
    const list = await engine.games(text, name, true);
    const oldest = Math.min(...list.games.map(({ time }) => time ?? Infinity));
    const more = list.games.length + list.skipped.length >= PART && oldest < (until ?? Infinity);
    yield { name, list, before: more ? oldest : null };
    if (!more) return;
    until = oldest;
  }
}

async function* chessComParts(
  engine: Engine,
  typed: string,
  span: Span,
  signal: AbortSignal,
): Parts {
  const ask = async <Answer>(month?: string) => {
    const { name, text } = await engine.archive({ site: "chess.com", name: typed, month }, signal);
    try {
      return { name, ...(JSON.parse(text) as Partial<Answer>) };
    } catch {
      throw new Error("chess.com gave no proper answer; try again later");
    }
  };
  const { name, archives = [] } = await ask<{ archives: string[] }>();
  const months = archives
    .map((url) => {
      const month = url.slice(-7);
      const [year = 0, number = 0] = month.split("/").map(Number);
      return {
        month,
        start: Date.UTC(year, number - 1) / 1000,
        end: Date.UTC(year, number) / 1000,
      };
    })
    .filter(({ start, end }) => end > (span.since ?? 0) && start < (span.until ?? Infinity))
    .toSorted((a, b) => b.start - a.start);
  for (const [index, { month, start }] of months.entries()) {
    const { games = [] } = await ask<{ games: { pgn?: string; rules?: string }[] }>(month);
    const texts = games.filter(({ rules = "chess" }) => rules === "chess").map(({ pgn }) => pgn);
    const list = await engine.games(texts.join("\n\n"), name, true);
    yield { name, list, before: index + 1 < months.length ? start : null };
  }
}

export const partsOf = (site: Site) => (site === "lichess" ? lichessParts : chessComParts);

export interface Fetched {
  ids: string[];
  added: number;
  skipped: GameList["skipped"];
}

/**
 * Adds what is new since the last fetch; or the first time, and with `older`, one more part. Each
 * part is kept as it comes, and the account moves on only past what has been stored.
 */
export async function fetchAccount(
  { engine, library }: { engine: Engine; library: Library },
  { site, name: typed }: Pick<Account, "site" | "name">,
  older: boolean,
  signal: AbortSignal,
): Promise<Fetched> {
  // A game is listed by its start, but only once it is over.
  const OVERLAP = 2 * 86_400;
  const idOf = (name: string) => `${site} ${name.toLowerCase()}`;
  const known = library.accounts.get(idOf(typed.trim()));
  const span: Span = !known
    ? {}
    : older
      ? { until: known.oldest ?? 0 }
      : { since: known.newest - OVERLAP };
  const fetched: Fetched = { ids: [], added: 0, skipped: [] };
  let account = known;
  let stored = true;
  for await (const { name, list, before } of partsOf(site)(engine, typed, span, signal)) {
    signal.throwIfAborted();
    const outcome = await library.addGames(list.games, (game) => sideOf(game, [name]));
    stored &&= outcome.stored;
    fetched.added += outcome.added;
    fetched.ids.push(...list.games.map(({ id }) => id));
    fetched.skipped.push(...list.skipped);
    account = {
      id: idOf(name),
      site,
      name:
        account?.name ??
        list.games
          .flatMap(({ white, black }) => [white.name, black.name])
          .find((each) => idOf(each) === idOf(name)) ??
        name,
      newest: list.games.reduce(
        (newest, { time }) => Math.max(newest, time ?? 0),
        account?.newest ?? 0,
      ),
      oldest: known && !older ? known.oldest : before,
    };
    if ((!known || older) && fetched.ids.length >= PART) break;
  }
  if (!known && fetched.ids.length === 0)
    throw new Error(`there are no games of standard chess under the name ${typed.trim()}`);
  if (account && stored) await library.change(put("accounts", account));
  return fetched;
}
