import { useState } from "preact/hooks";
import { useHunch } from "../ui/context";
import { controlName, count } from "../ui/format";
import { useAction } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { reviewGames } from "./actions";
import { verdictOf } from "./GameControls";
import { NewGame } from "./NewGame";
import { controlText, deleteGame, type Game, loadGames, opponentName, scoreOf } from "./saved";

const REVIEWED_AT_ONCE = 20;

function Entry({
  game,
  onReview,
  onDelete,
}: {
  game: Game;
  onReview: () => void;
  onDelete: () => void;
}) {
  const [deleting, setDeleting] = useState(false);
  const over = game.result !== "*";
  const facts = [
    new Date(game.started).toLocaleDateString(undefined, { day: "numeric", month: "short" }),
    game.control ? controlName(controlText(game.control)) : "no clock",
    count(Math.ceil(game.moves.length / 2), "move"),
  ];
  return (
    <li>
      <a href={`#/play/${game.id}`}>
        <span class={`disc ${game.color}`} title={`You had ${game.color}`} />
        <strong class={over ? ["lost", "drawn", "won"][2 * scoreOf(game)] : undefined}>
          {over ? verdictOf(game) : "In progress"}
        </strong>
        <span class="muted">
          {opponentName(game)} {game.elo} · {facts.join(" · ")}
        </span>
      </a>
      {over && game.moves.length > 0 && <button onClick={onReview}>Review</button>}
      <button
        class={deleting ? "danger" : "quiet"}
        aria-label={deleting ? "Really delete" : "Delete"}
        onClick={() => (deleting ? onDelete() : setDeleting(true))}
        onBlur={() => setDeleting(false)}
      >
        {deleting ? "Delete?" : <Icon name="remove" />}
      </button>
    </li>
  );
}

export function Lobby() {
  const { engine } = useHunch();
  const [games, setGames] = useState(loadGames);
  const { run, trouble } = useAction();
  const finished = games
    .filter((game) => game.result !== "*" && game.moves.length > 0)
    .slice(0, REVIEWED_AT_ONCE);
  return (
    <div class="lobby">
      <NewGame />
      <section class="card stack roomy">
        <div class="spread">
          <h2>Your games</h2>
          {finished.length > 1 && (
            <button
              class="link"
              onClick={() => run((signal) => reviewGames(engine, finished, signal))}
            >
              Review the last {finished.length}
            </button>
          )}
        </div>
        {trouble && <p role="alert">{trouble}</p>}
        {games.length === 0 && (
          <p class="muted">Games that you play are kept here, in this browser.</p>
        )}
        <ul class="entries">
          {games.map((game) => (
            <Entry
              key={game.id}
              game={game}
              onReview={() => run((signal) => reviewGames(engine, [game], signal))}
              onDelete={() => {
                deleteGame(game.id);
                setGames(loadGames());
              }}
            />
          ))}
        </ul>
      </section>
    </div>
  );
}
