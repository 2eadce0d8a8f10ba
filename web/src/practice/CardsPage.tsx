import { useState } from "preact/hooks";
import { Board } from "../board/Board";
import { MoveField } from "../board/MoveField";
import { Variation } from "../board/MoveList";
import { useRules } from "../board/rules";
import type { Step } from "../engine/types";
import { PlayFromHere } from "../play/PlayFromHere";
import { AttemptNote } from "../review/Lessons";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch, useLibrary } from "../ui/context";
import { capital, count, fromNow, turnOf } from "../ui/format";
import { useAction, useAnswer } from "../ui/hooks";
import { type DeckCard, deckOf, dropCard, recordAnswer, waiting } from "./deck";

function OneCard({ card, left, onNext }: { card: DeckCard; left: number; onNext: () => void }) {
  const { engine } = useHunch();
  const library = useLibrary();
  const { fen, game, elo, known, best_line: answer } = card;
  const color = turnOf(fen);
  const [attempt, setAttempt] = useState<Step>();
  /** How many moves of the answer are on the board, once it has been asked for. */
  const [shown, setShown] = useState<number>();
  /** Only the first answer counts. */
  const [first] = useState({ given: false });
  const { run } = useAction();
  const grade = async (right: boolean) => {
    if (first.given) return;
    first.given = true;
    await recordAnswer(library, card.id, right);
  };

  const rules = useRules({ fen, moves: [] });
  const judged = useAnswer(attempt?.uci ?? null, async (signal) => {
    const found = await engine.explore({ fen, moves: [attempt?.uci ?? ""], elo, known }, signal);
    if (!signal.aborted) await grade(found.last_move?.sound ?? false);
    return found;
  });
  const right = judged.answer?.last_move?.sound;
  const revealed = shown !== undefined;
  const done = right || revealed;
  const last = (revealed ? answer[shown - 1] : attempt) ?? card.last;
  const open = !attempt && !revealed;
  const play = async (move: string) => setAttempt(await rules.read(move));
  const solution = right && attempt ? [attempt] : answer.slice(0, 1);
  const due = library.schedules.get(card.id)?.due;

  return (
    <div class="exercise">
      <Board
        fen={last?.fen ?? fen}
        bottom={color}
        last={last}
        movable={open && rules.legal ? color : null}
        legal={open ? rules.legal : null}
        onMove={(uci) => run(() => play(uci))}
      />
      <section class="card stack retry">
        <div class="spread">
          <h2>Find a good move for {capital(color)}</h2>
          <small>{left} to go</small>
        </div>
        <output>
          {open && (rules.trouble ?? "You went wrong here once.")}
          {attempt && !revealed && !judged.answer && (judged.trouble ?? "Checking…")}
          {!revealed && judged.answer && <AttemptNote findings={judged.answer} />}
          {revealed && (
            <>
              Best is <Variation start={fen} moves={answer} at={shown} onGo={setShown} />
            </>
          )}
        </output>
        {done && (
          <p class="muted">
            In{" "}
            <a href={`#/review/${game.id}?at=${card.ply + 1}`}>
              {game.white.name} – {game.black.name}
            </a>{" "}
            you played {card.played} {card.why} {due && `This card comes back ${fromNow(due)}.`}
          </p>
        )}
        <div class="buttons">
          {attempt && !done && (
            <button class="primary" onClick={() => setAttempt(undefined)}>
              Try again
            </button>
          )}
          {!done && (
            <button
              onClick={() => {
                setShown(1);
                run(() => grade(false));
              }}
            >
              Show the answer
            </button>
          )}
          {done && (
            <button class="primary" onClick={onNext}>
              Next
            </button>
          )}
        </div>
        {open && <MoveField onMove={play} />}
        {done && !solution[0]?.san.endsWith("#") && (
          <PlayFromHere
            label="Play on against Hunch"
            start={fen}
            line={solution}
            color={color}
            elo={elo}
          />
        )}
        <ConfirmButton
          class="link muted"
          question="Really take it out?"
          onConfirm={() => dropCard(library, card.id).then(onNext)}
        >
          Take this card out of the deck
        </ConfirmButton>
      </section>
    </div>
  );
}

export function CardsPage() {
  const library = useLibrary();
  const queue = waiting(deckOf(library));
  // A card stays on the board after it has left the queue.
  const [{ card, seen }, setPlace] = useState({ card: queue[0], seen: 0 });
  const next = () => setPlace({ card: waiting(deckOf(library))[0], seen: seen + 1 });
  if (card) return <OneCard key={seen} card={card} left={queue.length} onNext={next} />;
  return (
    <div class="card stack roomy narrow">
      <h1>That is all for now</h1>
      {seen > 0 && <p>You went through {count(seen, "card")}.</p>}
      <a href="#/practice">Back to Practice</a>
    </div>
  );
}
