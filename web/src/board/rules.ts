import type { Line, Step } from "../engine/types";
import { useHunch } from "../ui/context";
import { useAnswer } from "../ui/hooks";

/** What the rules allow at the end of a line. `legal` is null until the engine has said. */
export function useRules(line: Line) {
  const { engine } = useHunch();
  const { answer, trouble } = useAnswer(JSON.stringify(line), () => engine.position(line));

  /** One move in any notation. It fails with the reason if that is not legal. */
  async function read(move: string): Promise<Step> {
    const listed = answer?.legal.find(({ uci }) => uci === move);
    if (listed) return listed;
    const after = await engine.position({ ...line, moves: [...line.moves, move] });
    const [step, more] = after.moves.slice(line.moves.length);
    if (!step || more) throw new Error("type one move, such as Nf3");
    return step;
  }

  return { legal: answer?.legal ?? null, outcome: answer?.outcome ?? null, trouble, read };
}
