import { useState } from "preact/hooks";
import { Diagram } from "../board/Diagram";
import { useLibrary } from "../ui/context";
import { capital, lineText, turnOf } from "../ui/format";
import { Select } from "../ui/Select";
import { deckOf } from "./deck";

const SIZES = [6, 12, 24, 48, 96];

/** The cards that are due soonest, to print. The answers start a page of their own. */
export function Worksheet() {
  const deck = deckOf(useLibrary());
  const [size, setSize] = useState(12);
  const [now] = useState(Date.now);
  const cards = deck.toSorted((a, b) => (a.due ?? now) - (b.due ?? now)).slice(0, size);
  const sizes = [...SIZES.filter((each) => each < deck.length), deck.length];
  return (
    <div class="card stack roomy narrow worksheet">
      <div class="inline screen-only">
        <Select
          label="Positions"
          options={sizes.map((each) => [String(each), String(each)] as const)}
          value={String(cards.length)}
          onChange={(value) => setSize(Number(value))}
        />
        <button class="primary" onClick={() => print()}>
          Print
        </button>
      </div>
      <h1>Find a good move</h1>
      <ol class="problems">
        {cards.map(({ id, fen, last }, index) => (
          <li key={id}>
            <Diagram fen={fen} bottom={turnOf(fen)} last={last} />
            <strong>{index + 1}.</strong> {capital(turnOf(fen))} to move
          </li>
        ))}
      </ol>
      <section class="answers">
        <h1>Answers</h1>
        <ol>
          {cards.map(({ id, fen, best_line, played, why, game }) => (
            <li key={id}>
              <strong>{lineText(fen, best_line)}</strong>
              <p>
                In {game.white.name} – {game.black.name}, {played} was played. {why}
              </p>
            </li>
          ))}
        </ol>
      </section>
    </div>
  );
}
