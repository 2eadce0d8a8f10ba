import type { Color, Exploration, Review } from "../engine/types";
import { capital, percent, points, shareOfPlayers } from "../ui/format";
import { chancesText, moveName, reasonsOf, STRONGER } from "./MoveNotes";
import type { Walk } from "./walk";

/** Only the player's own, if it is known who that is. */
export function lessonsFor(review: Review, own: Color | null): number[] {
  return review.lessons.filter((index) => !own || review.moves[index]?.color === own);
}

interface Props {
  review: Review;
  lessons: number[];
  onShow: (index: number) => void;
  onRetry: (index: number) => void;
}

export function Lessons({ review, lessons, onShow, onRetry }: Props) {
  return (
    <section class="card stack lessons">
      <h2>Worth studying</h2>
      <p class="muted">
        {lessons.length > 0
          ? "Costly moves that players a little stronger avoid."
          : "No costly move here is one that players a little stronger would avoid."}
      </p>
      <ul class="entries">
        {lessons.map((index) => {
          const move = review.moves[index];
          if (!move) return null;
          return (
            <li key={index}>
              <button class="entry" onClick={() => onShow(index)}>
                <span class={`disc ${move.color}`} />
                <strong class={move.judgement ?? undefined}>{moveName(move)}</strong>{" "}
                {reasonsOf(move)}
                <span class="muted">
                  {capital(move.color)}’s chances fall by {review.judge.caveat && "about "}
                  {points(move.loss)}. {shareOfPlayers(move.p)} play it at {review[move.color].elo},
                  and {shareOfPlayers(move.p_stronger)} at {review[move.color].elo + STRONGER}.
                </span>
              </button>
              <button onClick={() => onRetry(index)}>Retry</button>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** How a move that was tried compares with the best. `original` is the game's own, in UCI. */
export function AttemptNote({ findings, original }: { findings: Exploration; original?: string }) {
  const { last_move: attempt, previous, judge } = findings;
  if (!attempt || !previous) return null;
  const value = previous.candidates.find(({ uci }) => uci === attempt.uci);
  const worth = value && ` ${capital(attempt.color)}’s chances: ${chancesText(value)}.`;
  const cost = `${judge.engine ? "costs" : "seems to cost"} ${points(attempt.loss)}`;
  return attempt.sound ? (
    <span class="won">
      <strong>{attempt.san}</strong> {judge.engine ? "is" : "looks like"}{" "}
      {value === previous.candidates[0] ? "the best" : "a good"} move. {percent(attempt.p)} of
      players rated {previous.elo} find it.{worth}
    </span>
  ) : (
    <span class="lost">
      <strong>{attempt.san}</strong> {attempt.uci === original ? "is the move from the game" : cost}
      .{worth}{" "}
      {reasonsOf(attempt) ||
        (attempt.punishment[0] && `The reply is ${attempt.punishment[0].san}.`)}
    </span>
  );
}

interface RetryProps {
  review: Review;
  index: number;
  walk: Walk;
  onNext: (() => void) | null;
  onClose: () => void;
}

/** The player looks for a better move than the game's, and is told how theirs compares. */
export function Retry({ review, index, walk, onNext, onClose }: RetryProps) {
  const original = review.moves[index];
  const before = review.positions[index];
  if (!original || !before) return null;
  const tried = walk.at > index;
  const attempt = tried ? walk.findings?.last_move : null;
  const good = attempt?.sound;
  return (
    <section class="card stack retry">
      <h2>Find a better move for {capital(original.color)}</h2>
      <output>
        {!tried && `In the game, ${moveName(original)} was played.`}
        {tried && !attempt && (walk.trouble ?? "Checking…")}
        {attempt && walk.findings && (
          <AttemptNote findings={walk.findings} original={original.uci} />
        )}
      </output>
      <div class="buttons">
        {tried && (
          <button class={good ? undefined : "primary"} onClick={() => walk.jump(index)}>
            Try again
          </button>
        )}
        {!good && (
          <button onClick={() => walk.jump(index, before.best_line, 1)}>Show the answer</button>
        )}
        {onNext && (
          <button class={good ? "primary" : undefined} onClick={onNext}>
            Next mistake
          </button>
        )}
        <button onClick={onClose}>Done</button>
      </div>
    </section>
  );
}
