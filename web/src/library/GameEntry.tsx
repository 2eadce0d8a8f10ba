import { controlName, count, percent, resultName } from "../ui/format";
import type { LibraryGame } from "./records";

/** A game in a list. It opens after the move at `ply`, if that is given. */
export function GameEntry({ game, ply }: { game: LibraryGame; ply?: number | null }) {
  const { white, black, own, result, digest } = game;
  const side = own && digest?.[own];
  const facts = [
    game.date.replaceAll(".??", ""),
    controlName(game.time_control) || game.event,
    count(Math.ceil(game.plies / 2), "move"),
    side && side.accuracy !== null ? `accuracy ${percent(side.accuracy)}` : "",
    side ? count(side.errors.blunders, "blunder") : "",
  ];
  const decided = own && (result === "1-0" || result === "0-1");
  const won = (result === "1-0") === (own === "white");
  return (
    <li>
      <a href={`#/review/${game.id}${typeof ply === "number" ? `?at=${ply + 1}` : ""}`}>
        {own && <span class={`disc ${own}`} title={`You had ${own}`} />}
        <strong>{white.name}</strong> {white.elo} – <strong>{black.name}</strong> {black.elo}
        <span class="muted">{facts.filter((fact) => /[^?.]/.test(fact)).join(" · ")}</span>
      </a>
      <strong class={decided ? (won ? "won" : "lost") : undefined}>{resultName(result)}</strong>
    </li>
  );
}
