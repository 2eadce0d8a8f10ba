import type { Color, Step } from "../engine/types";
import { useHunch } from "../ui/context";
import { capital, positionOf } from "../ui/format";
import { go } from "../ui/hooks";
import { createGame, type Game, loadGames, opponentRating, scoreOf } from "./saved";

/** The address of the form for a new game, set up for a position. */
export function setUpLink({
  start,
  moves,
  color,
  elo,
}: Pick<Game, "start" | "moves" | "color" | "elo">) {
  const terms = { fen: start, moves: moves.join(" "), side: color, elo: String(elo ?? "") };
  return `#/play?${new URLSearchParams(terms)}`;
}

/** How the games from a position have gone for a side. */
export function Tally({ from, color }: { from: string; color: Color }) {
  const scores = loadGames()
    .filter((game) => game.from === from && game.color === color && game.result !== "*")
    .map(scoreOf);
  if (scores.length === 0) return null;
  const [won, drawn, lost] = [1, 0.5, 0].map(
    (each) => scores.filter((score) => score === each).length,
  );
  return (
    <p class="muted tally">
      From here as {capital(color)}: {won} won, {drawn} drawn, {lost} lost.
    </p>
  );
}

interface Props {
  label?: string;
  start: string;
  /** The moves from `start` to the position. */
  line: Step[];
  /** The player's. */
  color: Color;
  elo: number;
}

/** Starts a game without a clock at once, or leads to the form for any other. */
export function PlayFromHere({ label = "Play from here", start, line, color, elo }: Props) {
  const { catalogue } = useHunch();
  const from = positionOf(line.at(-1)?.fen ?? start);
  const model = catalogue.models.find(({ takes_rating }) => takes_rating);
  const terms = {
    start,
    moves: line.map(({ uci }) => uci),
    color,
    elo: opponentRating(model, elo),
  };
  const begin = () => {
    const game = createGame({
      ...terms,
      from,
      model: model?.name ?? "",
      control: null,
      humanTime: false,
      adapts: false,
    });
    go(`play/${game.id}`);
  };
  return (
    <>
      <div class="inline from-here">
        <button title={`As ${capital(color)}, against ${terms.elo}, with no clock`} onClick={begin}>
          <span class={`disc ${color}`} />
          {label}
        </button>
        <a href={setUpLink(terms)}>Side, rating, clock</a>
      </div>
      <Tally from={from} color={color} />
    </>
  );
}
