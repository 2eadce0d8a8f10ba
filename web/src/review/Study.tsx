// The board and the notes on its position, which a review and free exploration share.
import { Board } from "../board/Board";
import type { Arrow } from "../board/Marks";
import type { Color, Insight, Judge } from "../engine/types";
import { Choice } from "../ui/Choice";
import { capital, percent, turnOf } from "../ui/format";
import { useAction } from "../ui/hooks";
import { Candidates } from "./Candidates";
import { MoveNotes } from "./MoveNotes";
import { Traps } from "./Traps";
import type { Walk } from "./walk";

/** Whether the notes are on the move that was just played, on the one to come, or on traps. */
export type Focus = "played" | "next" | "traps";

function arrowsFor({ findings }: Walk, focus: Focus): Arrow[] {
  if (!findings) return [];
  const { last_move: verdict, previous, position } = findings;
  const insight = focus === "played" && previous ? previous : position;
  if (insight === previous && !verdict?.judgement) return [];
  const best = insight.candidates[0]?.uci;
  const findable = insight.findable === best ? null : insight.findable;
  const moves: [Arrow["kind"], string | null | undefined][] = [
    ["best", best],
    ["findable", insight === previous && findable === verdict?.uci ? null : findable],
    ["threat", insight === previous ? verdict?.punishment[0]?.uci : null],
  ];
  return moves.flatMap(([kind, uci]) => (uci ? [{ kind, uci }] : []));
}

/** A null `focus` gives nothing away. */
export function StudyBoard({
  walk,
  bottom,
  focus,
}: {
  walk: Walk;
  bottom: Color;
  focus: Focus | null;
}) {
  const { run } = useAction();
  return (
    <Board
      fen={walk.fen}
      bottom={bottom}
      last={walk.last}
      judgement={walk.findings?.last_move?.judgement}
      arrows={focus ? arrowsFor(walk, focus) : []}
      movable={turnOf(walk.fen)}
      legal={walk.legal}
      onMove={(uci) => run(() => walk.play(uci))}
    />
  );
}

function Standing({ insight, sure }: { insight: Insight; sure: boolean }) {
  const score = insight.eval;
  const mate =
    "mate" in score && `${score.mate > 0 ? "White" : "Black"} mates in ${Math.abs(score.mate)}`;
  const pawns =
    "cp" in score && sure ? ` (${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(1)})` : "";
  return (
    <p class="muted">
      With best play,{" "}
      {mate || `White’s chances are ${sure ? "" : "about "}${percent(insight.objective)}${pawns}`}.
      {insight.practical !== null &&
        ` At these ratings, White scores ${percent(insight.practical)}.`}
    </p>
  );
}

interface Props {
  walk: Walk;
  judge: Judge;
  /** Whether the numbers may still change. */
  provisional?: boolean;
  focus: Focus;
  onFocus: (focus: Focus) => void;
}

export function StudyNotes({ walk, judge, provisional, focus, onFocus }: Props) {
  const { run } = useAction();
  const { findings, at, outcome } = walk;
  const sure = (findings?.judge ?? judge).engine && !provisional;
  const verdict = focus === "played" && findings?.last_move;
  const before = verdict && findings.previous;
  const tabs = (
    <Choice<Focus>
      label="Notes on"
      hideLabel
      options={[
        ...(at > 0 ? [["played", "The move played"] as const] : []),
        ["next", "What comes next"],
        ["traps", "Traps"],
      ]}
      value={at === 0 && focus === "played" ? "next" : focus}
      onChange={onFocus}
    />
  );
  if (focus === "traps" && !outcome) {
    return (
      <section class="card stack study">
        {tabs}
        <Traps walk={walk} />
      </section>
    );
  }
  return (
    <section class="card stack study">
      {tabs}
      {walk.trouble && <p role="alert">{walk.trouble}</p>}
      {!findings && !walk.trouble && <progress aria-label="Looking at the position" />}
      {verdict && before ? (
        <MoveNotes
          verdict={verdict}
          before={before}
          sure={sure}
          onLine={(line, plies, from) => walk.branch(from === "before" ? at - 1 : at, line, plies)}
        />
      ) : (
        findings && <h2>{capital(outcome?.reason ?? `${turnOf(walk.fen)} to move`)}</h2>
      )}
      {findings && !outcome && <Standing insight={findings.position} sure={sure} />}
      {findings && (
        <Candidates
          insight={before || findings.position}
          ratings={findings.ratings}
          played={verdict ? verdict.uci : undefined}
          onPlay={(uci) => run(() => walk.play(uci, before ? at - 1 : at))}
        />
      )}
    </section>
  );
}

export function JudgeNote({ judge, withFile }: { judge: Judge; withFile?: boolean }) {
  return (
    <p class={`judge ${judge.caveat ? "caution" : "muted"}`}>
      Judged by {withFile && "the file’s own scores, and by "}
      {!judge.engine && "the model "}
      {judge.name}. {judge.caveat} {judge.cure}
    </p>
  );
}
