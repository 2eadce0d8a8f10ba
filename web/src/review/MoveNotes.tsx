import { Variation } from "../board/MoveList";
import type { Candidate, Insight, Step, TimeUse, Verdict } from "../engine/types";
import { capital, duration, GLYPHS, percent, shareOfPlayers } from "../ui/format";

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

export const reasonsOf = ({ reasons }: Verdict) => reasons.map(({ text }) => text).join(" ");

/** What a move is worth to its player. */
export function chancesText({ eval: score, chance }: Candidate): string {
  if (!("mate" in score)) return percent(chance);
  return `${chance === 1 ? "mate" : "mated"} in ${Math.abs(score.mate)}`;
}

interface Props {
  verdict: Verdict & { time?: TimeUse | null };
  before: Insight;
  /** Whether the lines are an engine's. The model's are worded as guesses. */
  sure: boolean;
  /** Shows a line that starts before the move or after it, with `plies` of it played. */
  onLine: (line: Step[], plies: number, from: "before" | "after") => void;
}

export function MoveNotes({ verdict, before, sure, onLine }: Props) {
  const { judgement, time } = verdict;
  const [best] = before.candidates;
  const played = before.candidates.find(({ uci }) => uci === verdict.uci);
  const findable = before.candidates.find(({ uci }) => uci === before.findable);
  const remarkable = judgement !== null || verdict.reasons.length > 0;
  const label = judgement
    ? capital(judgement)
    : played === best && (sure ? "Best move" : "Looks best");
  return (
    <div class="notes">
      <h2 class={judgement ?? undefined}>
        {moveName(verdict)} {label && <small>{label}</small>}
      </h2>
      <p>
        <strong>{shareOfPlayers(verdict.p)}</strong> of players rated {before.elo} play this, and{" "}
        {shareOfPlayers(verdict.p_stronger)} at {before.elo + STRONGER}.
        {judgement && best && played && (
          <>
            {" "}
            {capital(verdict.color)}’s winning chances go from {percent(best.chance)} to{" "}
            {percent(played.chance)}.
          </>
        )}
      </p>
      {verdict.reasons.length > 0 && <p class="reasons">{reasonsOf(verdict)}</p>}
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
      {remarkable && (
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
      {remarkable && best && findable && findable !== played && findable.p > best.p && (
        <p>
          <strong>{findable.san}</strong> is good too, and easier to find: {percent(findable.p)} of
          such players do, against {percent(best.p)} for {best.san}.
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
