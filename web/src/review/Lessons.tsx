import type { Color, Review } from "../engine/types";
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

/** The loss of chances from which Lichess marks a move. */
const INACCURACY = 0.05;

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
  const same = attempt?.uci === original.uci;
  const best = attempt?.uci === before.best_line[0]?.uci;
  const harmless =
    attempt && !attempt.judgement && !reasonsOf(attempt) && attempt.loss < INACCURACY;
  const good = !same && (best || harmless);
  const value = walk.findings?.previous?.candidates.find(({ uci }) => uci === attempt?.uci);
  const worth = value && ` ${capital(original.color)}’s chances: ${chancesText(value)}.`;
  const sure = review.judge.engine;
  return (
    <section class="card stack retry">
      <h2>Find a better move for {capital(original.color)}</h2>
      <output>
        {!tried && `In the game, ${moveName(original)} was played.`}
        {tried && !attempt && (walk.trouble ?? "Checking…")}
        {attempt && good && (
          <span class="won">
            <strong>{attempt.san}</strong> {sure ? "is" : "looks like"}{" "}
            {best ? "the best" : "a good"} move. {percent(attempt.p)} of players rated {before.elo}{" "}
            find it.{worth}
          </span>
        )}
        {attempt && !good && (
          <span class="lost">
            <strong>{attempt.san}</strong>{" "}
            {same
              ? "is the move from the game"
              : `${sure ? "costs" : "seems to cost"} ${points(attempt.loss)}`}
            .{worth}{" "}
            {reasonsOf(attempt) ||
              (attempt.punishment[0] && `The reply is ${attempt.punishment[0].san}.`)}
          </span>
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
