import type { ComponentChildren } from "preact";
import type { GameList } from "../engine/types";
import { controlName, count, resultName } from "../ui/format";
import { useChoice } from "./source";

const SHOWN = 200;

export function GameChooser({ list, children }: { list: GameList; children: ComponentChildren }) {
  const [filter, setFilter] = useChoice("filter", "");
  const words = filter.toLowerCase().split(" ");
  const found = list.games.filter(({ white, black, event, date }) =>
    words.every((word) =>
      `${white.name} ${black.name} ${event} ${date}`.toLowerCase().includes(word),
    ),
  );
  return (
    <div class="card stack roomy narrow">
      <div class="spread">
        <h1>Choose a game</h1>
        {list.games.length > 1 && (
          <a class="button primary" href="#/review/summary">
            Sum up {count(list.games.length, "game")}
          </a>
        )}
      </div>
      {children}
      {list.games.length > 10 && (
        <input
          type="search"
          aria-label="Find a game"
          placeholder="Find a player, an event or a date"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <ul class="entries">
        {found
          .slice(0, SHOWN)
          .map(({ game, white, black, result, date, event, time_control, plies }) => (
            <li key={game}>
              <a href={`#/review/${game}`}>
                <strong>{white.name}</strong> {white.elo} – <strong>{black.name}</strong>{" "}
                {black.elo}
                <span class="muted">
                  {[event, date, controlName(time_control), count(Math.ceil(plies / 2), "move")]
                    .filter((fact) => /[^?.]/.test(fact))
                    .join(" · ")}
                </span>
              </a>
              <strong>{resultName(result)}</strong>
            </li>
          ))}
      </ul>
      {found.length > SHOWN && <p class="muted">Search to see the other {found.length - SHOWN}.</p>}
    </div>
  );
}
