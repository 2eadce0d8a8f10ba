import type { Color, Step } from "../engine/types";
import { Underlay } from "./Marks";
import { pieceOn, placeOf, SQUARES } from "./squares";

/** A position that cannot be moved in. It is light enough for a page of them, and it prints. */
export function Diagram({ fen, bottom, last }: { fen: string; bottom: Color; last?: Step }) {
  return (
    <figure class="diagram" aria-label={fen}>
      <Underlay fen={fen} bottom={bottom} last={last} held={null} targets={[]} />
      <svg viewBox="0 0 320 320" aria-hidden="true">
        {SQUARES.map((square) => {
          const piece = pieceOn(fen, square);
          const { x, y } = placeOf(square, bottom);
          const sprite = `#${piece < "a" ? "w" : "b"}${piece.toLowerCase()}`;
          return piece && <use key={square} href={sprite} x={40 * x} y={40 * y} />;
        })}
      </svg>
    </figure>
  );
}
