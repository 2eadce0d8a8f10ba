import { useState } from "preact/hooks";
import { useRules } from "../board/rules";
import type { Exploration, Review, Situation, Step } from "../engine/types";
import { useHunch } from "../ui/context";
import { other, turnOf } from "../ui/format";
import { useAnswer } from "../ui/hooks";

/** What is known of the position on the board, and of the move that led to it. */
type Findings = Exploration;

/** A line that leaves the game, if any, and how many moves of it are on the board. */
interface Place {
  detour: Step[] | null;
  at: number;
}

function inReview(review: Review, at: number): Findings | undefined {
  const position = review.positions[at];
  return (
    position && {
      position,
      previous: review.positions[at - 1] ?? null,
      last_move: review.moves[at - 1] ?? null,
      opening: review.opening,
      judge: review.judge,
      ratings: review.ratings,
    }
  );
}

/** The players' ratings, and their clocks as they stood where a line leaves the game. */
function situationIn(review: Review, fork: number, fen: string): Partial<Situation> {
  const mover = turnOf(fen);
  const clockOf = (side: string) =>
    review.moves.slice(0, fork).findLast(({ color }) => color === side)?.clock ?? undefined;
  return {
    elo: review[mover].elo,
    opponent_elo: review[other(mover)].elo,
    time_control: review.time_control ?? undefined,
    clock: clockOf(mover),
    opponent_clock: clockOf(other(mover)),
  };
}

/** A walk along a reviewed game and off it, or from `start` with no game at all. */
export function useWalk(
  start: string,
  game: Review | { elo: number },
  initial: Place = { detour: null, at: 0 },
) {
  const { engine } = useHunch();
  const review = "moves" in game ? game : null;
  const main: Step[] = review?.moves ?? [];
  const [place, setPlace] = useState(initial);
  const line = place.detour ?? main;
  const { at } = place;
  const shared = line.findIndex(({ uci }, index) => uci !== main[index]?.uci);
  /** How many moves the line has in common with the game. */
  const fork = shared < 0 ? line.length : shared;
  const last = line[at - 1];
  const fen = last?.fen ?? start;
  const path = { fen: start, moves: line.slice(0, at).map(({ uci }) => uci) };

  const rules = useRules(path);
  const known = review && at <= fork ? inReview(review, at) : undefined;
  // Where a line leaves the game, the moves keep the values that the review has given them.
  const left = at === fork + 1 ? review?.positions[fork] : undefined;
  const situation = {
    ...path,
    ...("moves" in game ? situationIn(game, Math.min(at, fork), fen) : game),
  };
  const question = {
    ...situation,
    known: left?.candidates.map(({ uci, eval: score }) => ({ uci, eval: score })),
  };
  const explored = useAnswer<Findings>(known ? null : JSON.stringify(question), async (signal) => {
    const found = await engine.explore(question, signal);
    const { previous } = found;
    return {
      ...found,
      previous: previous && { ...previous, ...(left && { best_line: left.best_line }) },
    };
  });

  /** Shows `plies` of `steps`, which follow the first `from` moves of the line. */
  function branch(from: number, steps: Step[], plies = steps.length) {
    const next = [...line.slice(0, from), ...steps];
    const within = (whole: Step[]) => next.every(({ uci }, index) => uci === whole[index]?.uci);
    setPlace({
      detour: review && within(main) ? null : within(line) ? line : next,
      at: from + plies,
    });
  }

  /** Plays a move in any notation after the first `from` moves. It fails if that is not legal. */
  async function play(move: string, from = at) {
    const listed = from === at && rules.legal?.find(({ uci }) => uci === move);
    if (listed) return branch(from, [listed]);
    const after = await engine.position({
      fen: start,
      moves: [...path.moves.slice(0, from), move],
    });
    branch(from, after.moves.slice(from));
  }

  return {
    line,
    at,
    fork,
    last,
    fen,
    situation,
    legal: rules.legal,
    outcome: rules.outcome,
    findings: known ?? explored.answer,
    trouble: rules.trouble ?? explored.trouble,
    branch,
    play,
    /** Along the line; stepping back past its start returns to the game. */
    go: (to: number) => setPlace({ detour: review && to < fork ? null : place.detour, at: to }),
    /** Along the game, perhaps with a line to follow from there. */
    jump(to: number, steps: Step[] = [], plies = 0) {
      setPlace({
        detour: steps.length > 0 ? [...main.slice(0, to), ...steps] : null,
        at: to + plies,
      });
    },
  };
}

export type Walk = ReturnType<typeof useWalk>;
