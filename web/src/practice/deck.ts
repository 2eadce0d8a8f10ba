// The user's own errors as cards, and when each is to be seen again.
import { dateChrono, defineScheduler, Rating } from "ts-fsrs";
import { schedulerDesiredRetentionMiddleware } from "ts-fsrs/middlewares";
import { FSRS7_DEFAULT_WEIGHTS, FSRS7Model } from "ts-fsrs/models/fsrs-7";
import type { Engine } from "../engine/engine";
import type { Library } from "../library/library";
import { type Card, type LibraryGame, put } from "../library/records";
import { positionOf } from "../ui/format";

export interface DeckCard extends Card {
  id: string;
  game: LibraryGame;
  elo: number;
  /** In milliseconds since 1970. Undefined if it has never been answered. */
  due: number | undefined;
}

/** One card a position, from the newest game in which it went wrong. */
export function deckOf(library: Library): DeckCard[] {
  const cards = new Map<string, DeckCard>();
  for (const game of library.newestFirst) {
    const side = game.own && game.digest?.[game.own];
    if (!side) continue;
    for (const card of side.cards) {
      const id = positionOf(card.fen);
      const due = library.schedules.get(id)?.due;
      if (due !== null && !cards.has(id)) cards.set(id, { ...card, id, game, elo: side.elo, due });
    }
  }
  return [...cards.values()];
}

/** Those that are due, longest first, and then the new ones. */
export function waiting(deck: DeckCard[], now = Date.now()): DeckCard[] {
  return deck
    .filter(({ due = now }) => due <= now)
    .toSorted((a, b) => (a.due ?? now) - (b.due ?? now));
}

const scheduler = defineScheduler({ model: FSRS7Model, chrono: dateChrono })
  .use(schedulerDesiredRetentionMiddleware)
  .create({
    config: { weights: FSRS7_DEFAULT_WEIGHTS, fractionalDays: true, desiredRetention: 0.9 },
  });

/** FSRS goes down to seconds, when a player would only repeat the move that they just saw. */
const SHORTEST_WAIT = { right: 20 * 3_600_000, wrong: 10 * 60_000 };

/** The answers are stored, and not FSRS's state, so that a later version can go by them too. */
export async function recordAnswer(library: Library, id: string, right: boolean): Promise<void> {
  const answers = [...(library.schedules.get(id)?.answers ?? []), { time: Date.now(), right }];
  let latest = answers[0]?.time ?? 0;
  let card = scheduler.newCard({ now: new Date(latest) });
  for (const answer of answers) {
    // A clock may have been put back.
    latest = Math.max(latest, answer.time);
    const grade = answer.right ? Rating.Good : Rating.Again;
    ({ card } = scheduler.review({ card, grade, now: new Date(latest) }));
  }
  const due = Math.max(card.dueAt.getTime(), latest + SHORTEST_WAIT[right ? "right" : "wrong"]);
  await library.change(put("schedules", { id, answers, due }));
}

export async function dropCard(library: Library, id: string): Promise<void> {
  const answers = library.schedules.get(id)?.answers ?? [];
  await library.change(put("schedules", { id, answers, due: null }));
}

/** A game for each card: its position, and the best line from there. */
export async function deckAsPgn(engine: Engine, deck: DeckCard[]): Promise<string> {
  const texts: string[] = [];
  for (const { fen, best_line, played, game } of deck) {
    const tags = {
      Event: `Find a better move than ${played}`,
      Site: "Hunch",
      Date: game.date || "????.??.??",
      Round: "-",
      White: game.white.name,
      Black: game.black.name,
    };
    const moves = best_line.map(({ uci }) => uci);
    texts.push(await engine.pgn({ fen, moves, clocks: [], tags, result: "*" }));
  }
  return texts.join("\n");
}
