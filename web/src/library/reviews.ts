// Reviewing the library's games, each once.
import type { Catalogue, Color, Review } from "../engine/types";
import { moveName, reasonsOf } from "../review/MoveNotes";
import type { Services } from "../ui/context";
import { type Card, type Digest, type LibraryGame, put } from "./records";

function cardsOf(review: Review, color: Color): Card[] {
  return review.lessons.flatMap((ply) => {
    const [move, before, last] = [review.moves[ply], review.positions[ply], review.moves[ply - 1]];
    if (move?.color !== color || !before) return [];
    return {
      fen: before.fen,
      last: last && { uci: last.uci, san: last.san, fen: last.fen, check: last.check },
      ply,
      played: moveName(move),
      why: reasonsOf(move),
      best_line: before.best_line,
      known: before.candidates.map(({ uci, eval: score }) => ({ uci, eval: score })),
    };
  });
}

function digestOf(review: Review): Digest {
  const side = (color: Color) => {
    const { elo, accuracy, errors, by_stage, by_clock, against_peers } = review[color];
    return {
      elo,
      accuracy,
      errors,
      by_stage,
      by_clock,
      against_peers,
      cards: cardsOf(review, color),
    };
  };
  return { engine: review.judge.engine, white: side("white"), black: side("black") };
}

/** A review by the model alone gives way to an engine's. */
export const needsReview = ({ digest }: LibraryGame, { judge }: Catalogue) =>
  !digest || (judge.engine && !digest.engine);

export async function reviewOnce(
  { engine, catalogue, library }: Services,
  game: LibraryGame,
  signal: AbortSignal,
  onPartial?: (review: Review) => void,
): Promise<Review> {
  const { id, ratings } = game;
  const kept = !needsReview(game, catalogue) && (await library.store.get("reviews", id));
  if (kept) return kept.review;
  const request = {
    pgn: await library.pgnOf(id),
    white_elo: ratings?.white ?? undefined,
    black_elo: ratings?.black ?? undefined,
  };
  const review = await engine.review(request, signal, onPartial);
  const now = library.games.get(id);
  if (now && JSON.stringify(now.ratings) === JSON.stringify(ratings)) {
    await library.change(
      put("reviews", { id, review }),
      put("games", { ...now, digest: digestOf(review) }),
    );
  }
  return review;
}
