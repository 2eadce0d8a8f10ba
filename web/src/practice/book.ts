import type { Book, BookMove, MoveRequest } from "../engine/types";
import { positionOf } from "../ui/format";

export function movesIn(book: Book, fen: string): BookMove[] {
  const position = positionOf(fen);
  return book.find((entry) => entry.position === position)?.moves ?? [];
}

/** Holds a request for a move to these, each as often as its weight says. None leave it free. */
export function heldTo(moves: BookMove[]): Pick<MoveRequest, "searchmoves" | "weights"> {
  if (moves.length === 0) return {};
  return { searchmoves: moves.map(({ uci }) => uci), weights: moves.map(({ weight }) => weight) };
}
