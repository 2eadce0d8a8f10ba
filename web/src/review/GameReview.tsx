import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { MoveField } from "../board/MoveField";
import { MoveList, Stepper, Variation } from "../board/MoveList";
import type { Color, Judgement, Review } from "../engine/types";
import { PlayFromHere } from "../play/PlayFromHere";
import { capital, controlName, other, resultName } from "../ui/format";
import { ChancesGraph } from "./ChancesGraph";
import { Lessons, lessonsFor, Retry } from "./Lessons";
import { moveName } from "./MoveNotes";
import { Players } from "./Players";
import { type Focus, JudgeNote, StudyBoard, StudyNotes } from "./Study";
import { useWalk } from "./walk";

interface Props {
  review: Review;
  /** Shown for as long as the review is unfinished. */
  progress: ComponentChildren;
  own: Color | null;
  /** How many moves are on the board at first. */
  first: number;
  onChangeRatings: () => void;
  children: ComponentChildren;
}

function OpeningNote({ review, onShow }: { review: Review; onShow: (index: number) => void }) {
  const { opening } = review;
  if (!opening) return null;
  const departure = review.moves[opening.book_plies];
  return (
    <p class="opening">
      {opening.name} <small>{opening.eco}</small>
      {departure && (
        <span class="muted">
          Left the book with{" "}
          <button class="link" onClick={() => onShow(opening.book_plies)}>
            {moveName(departure)}
          </button>
        </span>
      )}
    </p>
  );
}

export function GameReview({ review, progress, own, first, onChangeRatings, children }: Props) {
  const start = review.positions[0]?.fen ?? "";
  const provisional = review.progress !== undefined;
  const walk = useWalk(start, review, { detour: null, at: first });
  const [bottom, setBottom] = useState(own ?? "white");
  const [focus, setFocus] = useState<Focus>("played");
  const [retried, setRetried] = useState<number | null>(null);
  const { at, fork, line } = walk;
  // Walking away from the position ends a retry.
  const retrying = retried !== null && (at === retried || at === retried + 1) ? retried : null;
  const lessons = lessonsFor(review, own);
  const nextLesson = retrying === null ? undefined : lessons[lessons.indexOf(retrying) + 1];

  const jump = (to: number) => {
    setRetried(null);
    walk.jump(to);
  };
  const show = (index: number) => {
    jump(index + 1);
    setFocus("played");
    scrollTo(0, 0);
  };
  const retry = (index: number) => {
    walk.jump(index);
    setRetried(index);
    setBottom(review.moves[index]?.color ?? bottom);
    scrollTo(0, 0);
  };
  const find = (color: Color, judgement: Judgement) => {
    const found = review.moves.flatMap((move, index) =>
      move.color === color && move.judgement === judgement ? [index] : [],
    );
    show(found.find((index) => index >= at) ?? found[0] ?? 0);
  };
  const step = (to: number) => {
    if (to !== retrying) setRetried(null);
    walk.go(to);
  };

  return (
    <div class="analysis with-game" aria-busy={provisional}>
      <div class="column stage">
        <StudyBoard walk={walk} bottom={bottom} focus={retrying === null ? focus : null} />
        <ChancesGraph review={review} at={Math.min(at, fork)} onGo={jump} />
      </div>
      <div class="column middle">
        <div class="card desk">
          <Stepper
            at={at}
            length={line.length}
            onGo={step}
            onFlip={() => setBottom(other(bottom))}
          />
          <MoveList start={start} moves={review.moves} at={Math.min(at, fork)} onGo={jump} />
          <div class="stack">
            {line.length > fork && (
              <p class="detour">
                <Variation
                  start={line[fork - 1]?.fen ?? start}
                  moves={line.slice(fork)}
                  at={at - fork}
                  onGo={(plies) => step(fork + plies)}
                />{" "}
                <button class="link" onClick={() => jump(fork)}>
                  Back to the game
                </button>
              </p>
            )}
            <MoveField place={walk.fen} onMove={walk.play} />
            {!walk.outcome && (
              <PlayFromHere
                start={start}
                line={line.slice(0, at)}
                color={bottom}
                elo={review[other(bottom)].elo}
              />
            )}
          </div>
        </div>
        {retrying === null ? (
          <StudyNotes
            walk={walk}
            judge={review.judge}
            provisional={provisional}
            focus={focus}
            onFocus={setFocus}
          />
        ) : (
          <Retry
            review={review}
            index={retrying}
            walk={walk}
            onNext={nextLesson === undefined ? null : () => retry(nextLesson)}
            onClose={() => jump(retrying + 1)}
          />
        )}
      </div>
      <div class="column report">
        <section class="card stack">
          <div class="spread">
            <h1>
              {review.result === "*" ? "No result" : resultName(review.result)}{" "}
              <small>{controlName(review.time_control)}</small>
            </h1>
            <a href="#/review">My games</a>
          </div>
          <OpeningNote review={review} onShow={show} />
          <Players review={review} onFind={find} onChangeRatings={onChangeRatings} />
          {progress}
          {review.warnings?.map((warning) => (
            <p key={warning} class="caution">
              {capital(warning)}.
            </p>
          ))}
          <JudgeNote judge={review.judge} withFile={review.scores_from_file} />
          <p class="muted">What people play is from the model {review.model}.</p>
          {children}
        </section>
        {!provisional && (
          <Lessons review={review} lessons={lessons} onShow={show} onRetry={retry} />
        )}
      </div>
    </div>
  );
}
