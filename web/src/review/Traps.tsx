import { useState } from "preact/hooks";
import { useHunch } from "../ui/context";
import { capital, GLYPHS, other, percent, turnOf } from "../ui/format";
import { useAnswer } from "../ui/hooks";
import type { Walk } from "./walk";

const SHOWN_AT_FIRST = 6;

/** The sound moves of the position on the board, by how often people go wrong in reply. */
export function Traps({ walk }: { walk: Walk }) {
  const { engine } = useHunch();
  const [all, setAll] = useState(false);
  const { answer, trouble } = useAnswer(JSON.stringify(walk.situation), (signal) =>
    engine.traps(walk.situation, signal),
  );
  if (trouble) return <p role="alert">{trouble}</p>;
  if (!answer) return <progress aria-label="Looking for traps" />;
  const mover = turnOf(walk.fen);
  const sure = answer.judge.engine;
  return (
    <>
      <p class="muted">
        {capital(mover)}’s {sure ? "sound moves" : "moves that look sound"}, and how often{" "}
        {capital(other(mover))}, rated {answer.elo}, replies with{" "}
        {sure ? "a mistake or a blunder" : "a plain blunder"}. Rare replies are not counted.
      </p>
      <table class="candidates traps">
        <thead>
          <tr>
            <th>Move</th>
            <th>Goes wrong</th>
            <th>With</th>
          </tr>
        </thead>
        <tbody>
          {answer.moves.slice(0, all ? undefined : SHOWN_AT_FIRST).map((trap) => (
            <tr key={trap.uci}>
              <th>
                <button class="link" onClick={() => walk.branch(walk.at, [trap])}>
                  {trap.san}
                </button>
              </th>
              <td class="share" style={{ "--share": trap.goes_wrong }}>
                {percent(trap.goes_wrong)}
              </td>
              <td>
                {trap.errors.map((error) => (
                  <button
                    key={error.uci}
                    class={`link ${error.judgement}`}
                    title={error.why}
                    onClick={() => walk.branch(walk.at, [trap, error])}
                  >
                    {error.san + GLYPHS[error.judgement]} <small>{percent(error.p)}</small>
                  </button>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {!all && answer.moves.length > SHOWN_AT_FIRST && (
        <button class="link" onClick={() => setAll(true)}>
          All {answer.moves.length} moves
        </button>
      )}
    </>
  );
}
