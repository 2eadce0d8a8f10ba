import { useState } from "preact/hooks";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch } from "../ui/context";
import { controlName, count } from "../ui/format";
import { useAction } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { reviewGame } from "./actions";
import { verdictOf } from "./GameControls";
import { NewGame } from "./NewGame";
import { controlText, deleteGame, type Game, loadGames, opponentName, scoreOf } from "./saved";

function Entry({
  game,
  onReview,
  onDelete,
}: {
  game: Game;
  onReview: () => void;
  onDelete: () => void;
}) {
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
      <ConfirmButton class="quiet" label="Delete" question="Delete?" onConfirm={onDelete}>
        <Icon name="remove" />
      </ConfirmButton>
    </li>
  );
}

export function Lobby({ query }: { query: string }) {
  const hunch = useHunch();
  const [games, setGames] = useState(loadGames);
  const { run, trouble } = useAction();
  return (
    <div class="lobby">
      <NewGame query={query} />
      <section class="card stack roomy">
        <div class="spread">
          <h2>Games against Hunch</h2>
          {games.length > 0 && <a href="#/review">All my games</a>}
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
              onReview={() => run((signal) => reviewGame(hunch, game, signal))}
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
