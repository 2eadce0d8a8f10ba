import { useState } from "preact/hooks";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useLibrary } from "../ui/context";
import { count } from "../ui/format";
import { AddGames } from "./AddGames";
import { BackgroundProgress } from "./Background";
import { chosen, useGameChoice } from "./choice";
import { ExportButton } from "./Export";
import { Filters } from "./Filters";
import { GameEntry } from "./GameEntry";

const AT_A_TIME = 30;

function Games() {
  const library = useLibrary();
  const [choice, change] = useGameChoice();
  const [shown, setShown] = useState(AT_A_TIME);
  const all = library.newestFirst;
  const words = choice.search.toLowerCase().split(" ");
  const found = chosen(all, choice).filter(({ white, black, event, date }) => {
    const text = `${white.name} ${black.name} ${event} ${date}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  if (all.length === 0) {
    return (
      <section class="card stack roomy">
        <h2>My games</h2>
        <p class="muted">
          The games that you add or play are kept here, in this browser. Your newest 50 are reviewed
          in the background, to find where you go wrong more often than others and what to practise.
        </p>
      </section>
    );
  }
  return (
    <section class="card stack roomy library">
      <div class="spread">
        <h1>
          My games{" "}
          <small>
            {found.length < all.length && `${found.length} of `}
            {all.length}
          </small>
        </h1>
        <a class="button primary" href="#/review/insights">
          Insights
        </a>
      </div>
      <BackgroundProgress />
      {(all.length > 10 || choice.search) && (
        <input
          type="search"
          aria-label="Find a game"
          placeholder="Find a player, an event or a date"
          value={choice.search}
          onInput={(event) => change({ search: event.currentTarget.value })}
        />
      )}
      <Filters />
      <ul class="entries">
        {found.slice(0, shown).map((game) => (
          <GameEntry key={game.id} game={game} />
        ))}
      </ul>
      {found.length > shown && <button onClick={() => setShown(4 * shown)}>Show more</button>}
      <div class="spread">
        <ExportButton />
        {found.length > 0 && (
          <ConfirmButton
            class="link"
            question={`Remove ${count(found.length, "game")}?`}
            onConfirm={() => library.removeGames(found.map(({ id }) => id))}
          >
            Remove {found.length < all.length ? "these" : "all"}
          </ConfirmButton>
        )}
      </div>
    </section>
  );
}

export function LibraryPage() {
  return (
    <div class="lobby">
      <AddGames />
      <Games />
    </div>
  );
}
