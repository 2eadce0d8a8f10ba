import { useState } from "preact/hooks";
import { Board } from "../board/Board";
import { MoveField } from "../board/MoveField";
import { useRules } from "../board/rules";
import { pause } from "../engine/engine";
import type { Book, Color, Step } from "../engine/types";
import type { Records } from "../library/records";
import { PlayFromHere } from "../play/PlayFromHere";
import { HIGHEST_RATING, LOWEST_RATING } from "../play/saved";
import { useHunch } from "../ui/context";
import { lineText, turnOf } from "../ui/format";
import { numberIn, useAction, useAnswer } from "../ui/hooks";
import { heldTo, movesIn } from "./book";
import { useOwnRating, useSurvey } from "./survey";

interface Props {
  start: string;
  book: Book;
  color: Color;
  elo: number;
  /** `clean` is whether every move was known at the first try. */
  onNext: (clean: boolean) => void;
}

function Line({ start, book, color, elo, onNext }: Props) {
  const { engine, catalogue } = useHunch();
  const [line, setLine] = useState<Step[]>([]);
  /** What was tried in vain in this position. Empty if the answer was asked for. */
  const [miss, setMiss] = useState<string>();
  const [clean, setClean] = useState(true);
  const { run } = useAction();
  const path = { fen: start, moves: line.map(({ uci }) => uci) };
  const rules = useRules(path);
  const last = line.at(-1);
  const fen = last?.fen ?? start;
  const prepared = rules.outcome ? [] : movesIn(book, fen);
  const own = turnOf(fen) === color;
  const ended = prepared.length === 0;

  const reply = useAnswer(
    own || ended || !rules.legal ? null : path.moves.join(),
    async (signal) => {
      const model = catalogue.models.find(({ takes_rating }) => takes_rating)?.name;
      const [{ move }] = await Promise.all([
        engine.move({ ...path, model, elo, ...heldTo(prepared) }),
        pause(0.3, signal),
      ]);
      const step = await rules.read(move.uci);
      if (!signal.aborted) setLine([...line, step]);
    },
  );
  const slip = (san: string) => {
    setMiss(san);
    setClean(false);
  };
  const play = async (move: string) => {
    const step = await rules.read(move);
    if (!prepared.some(({ uci }) => uci === step.uci)) return slip(step.san);
    setMiss(undefined);
    setLine([...line, step]);
  };
  const names = prepared.map(({ uci }) => rules.legal?.find((step) => step.uci === uci)?.san);
  const comments = line.slice(-2).flatMap((step, index, recent) => {
    const before = line[line.length - recent.length + index - 1]?.fen ?? start;
    const comment = movesIn(book, before).find(({ uci }) => uci === step.uci)?.comment;
    return comment ? { step, comment } : [];
  });
  const mayMove = own && !ended && rules.legal;
  const trouble = rules.trouble ?? reply.trouble;

  return (
    <>
      <Board
        fen={fen}
        bottom={color}
        last={last}
        arrows={
          miss === undefined ? [] : prepared.slice(0, 1).map(({ uci }) => ({ uci, kind: "best" }))
        }
        movable={mayMove ? color : null}
        legal={mayMove ? rules.legal : null}
        onMove={(uci) => run(() => play(uci))}
      />
      <section class="card stack retry">
        <output>
          {ended && <span class="won">Your line ends here.</span>}
          {!ended && miss === undefined && (own ? "Play your move." : "Your opponent is choosing…")}
          {miss !== undefined && (
            <span class="lost">
              {miss && `${miss} is not in your repertoire. `}You prepared {names.join(" or ")}.
            </span>
          )}
        </output>
        {trouble && <p role="alert">{trouble}</p>}
        {line.length > 0 && <p class="line">{lineText(start, line)}</p>}
        {comments.map(({ step, comment }) => (
          <p key={step.fen} class="muted">
            <strong>{step.san}</strong> {comment}
          </p>
        ))}
        {ended ? (
          <>
            <button class="primary" onClick={() => onNext(clean)}>
              Next line
            </button>
            {!rules.outcome && (
              <PlayFromHere
                label="Play on against Hunch"
                start={start}
                line={line}
                color={color}
                elo={elo}
              />
            )}
          </>
        ) : (
          <>
            <MoveField place={fen} onMove={async (text) => (own ? play(text) : undefined)} />
            <button disabled={!mayMove || miss !== undefined} onClick={() => slip("")}>
              Show my move
            </button>
          </>
        )}
      </section>
    </>
  );
}

/** `query` may give the opponents' rating, as in elo=1700. */
export function DrillPage({
  repertoire,
  query,
}: {
  repertoire: Records["repertoires"];
  query: string;
}) {
  const usual = useOwnRating();
  const elo = numberIn(new URLSearchParams(query), "elo", LOWEST_RATING, HIGHEST_RATING) ?? usual;
  const { answer, trouble } = useSurvey(repertoire, elo, false);
  const [tally, setTally] = useState({ lines: 0, clean: 0 });
  if (trouble) return <p role="alert">{trouble}</p>;
  if (!answer) return <progress class="narrow" aria-label="Reading the repertoire" />;
  return (
    <div class="exercise">
      <div class="card stack heading">
        <h2>
          <a href={`#/practice/repertoire/${repertoire.id}`}>{repertoire.name}</a>
        </h2>
        <p class="muted">
          Replies come as often as players rated {elo} choose them.
          {tally.lines > 0 && ` So far you knew ${tally.clean} of ${tally.lines}.`}
        </p>
      </div>
      <Line
        key={tally.lines}
        start={answer.start}
        book={answer.book}
        color={repertoire.color}
        elo={elo}
        onNext={(clean) => setTally({ lines: tally.lines + 1, clean: tally.clean + Number(clean) })}
      />
    </div>
  );
}
