import { Variation } from "../board/MoveList";
import type { Insight, Step, TimeUse, Verdict } from "../engine/types";
import { capital, duration, GLYPHS, percent } from "../ui/format";

/** "Players a little stronger" are rated this much higher, as in src/review/insight.h. */
export const STRONGER = 300;

const ADVICE = {
  rushed: "There was time to look.",
  slow: "That is a long think.",
  short_of_time: "Little was left on the clock.",
};

export function moveName({ number, color, san, judgement }: Verdict): string {
  return `${number}${color === "white" ? "." : "…"} ${san}${judgement ? GLYPHS[judgement] : ""}`;
}

interface Props {
  verdict: Verdict & { time?: TimeUse | null };
  before: Insight;
  /** Whether an engine judged it. The model's marks are worded as guesses. */
  sure: boolean;
  /** Shows a line that starts before the move or after it, with `plies` of it played. */
  onLine: (line: Step[], plies: number, from: "before" | "after") => void;
}

export function MoveNotes({ verdict, before, sure, onLine }: Props) {
  const { judgement, time } = verdict;
  const [best] = before.candidates;
  const played = before.candidates.find(({ uci }) => uci === verdict.uci);
  const findable = before.candidates.find(({ uci }) => uci === before.findable);
  const label = judgement
    ? capital(sure ? judgement : `possible ${judgement}`)
    : played === best && (sure ? "Best move" : "Looks best");
  return (
    <div class="notes">
      <h2 class={judgement ?? undefined}>
        {moveName(verdict)} {label && <small>{label}</small>}
      </h2>
      <p>
        <strong>{percent(verdict.p)}</strong> of players rated {before.elo} play this, and{" "}
        {percent(verdict.p_stronger)} at {before.elo + STRONGER}.
        {judgement && best && played && (
          <>
            {" "}
            Winning chances go from {percent(best.chance)} to {percent(played.chance)}.
          </>
        )}
      </p>
      {verdict.punishment.length > 0 && (
        <p>
          {sure ? "Punished by" : "The reply may be"}{" "}
          <Variation
            start={verdict.fen}
            moves={verdict.punishment}
            at={-1}
            onGo={(plies) => onLine(verdict.punishment, plies, "after")}
          />
        </p>
      )}
      {judgement && (
        <p>
          {sure ? "Best was" : "Better may be"}{" "}
          <Variation
            start={before.fen}
            moves={before.best_line}
            at={-1}
            onGo={(plies) => onLine(before.best_line, plies, "before")}
          />
        </p>
      )}
      {findable && findable !== best && (
        <p>
          Few at this rating find {best?.san}. The best that they do find is{" "}
          <strong>{findable.san}</strong>.
        </p>
      )}
      {time && (
        <p class="time">
          Took <strong>{duration(time.spent)}</strong>
          {time.expected !== null && time.low !== null && time.high !== null && (
            <>
              ; such players take about {duration(time.expected)}{" "}
              <span class="muted">
                ({duration(time.low)} to {duration(time.high)})
              </span>
            </>
          )}
          . {time.advice && ADVICE[time.advice]}
        </p>
      )}
    </div>
  );
}
