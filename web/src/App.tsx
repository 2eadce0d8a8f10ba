import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Sprites } from "./board/Sprites";
import type { Engine } from "./engine/engine";
import type { Catalogue } from "./engine/types";
import { Background } from "./library/Background";
import { StorageAlert } from "./library/Export";
import { InsightsPage } from "./library/InsightsPage";
import { Library } from "./library/library";
import { LibraryPage } from "./library/LibraryPage";
import { GamePage } from "./play/GamePage";
import { Lobby } from "./play/Lobby";
import { loadGames } from "./play/saved";
import { CardsPage } from "./practice/CardsPage";
import { DrillPage } from "./practice/DrillPage";
import { PracticePage } from "./practice/PracticePage";
import { RepertoirePage } from "./practice/RepertoirePage";
import { Worksheet } from "./practice/Worksheet";
import { ExplorePage } from "./review/ExplorePage";
import { ReviewPage } from "./review/ReviewPage";
import { Hunch, useLibrary } from "./ui/context";
import { type Route, useAnswer, useRoute } from "./ui/hooks";
import { Icon } from "./ui/Icon";
import { load, store } from "./ui/storage";

const TABS = ["Play", "Review", "Practice", "Explore"];

function ThemeButton() {
  const [theme, setTheme] = useState(() => load<string>("theme"));
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme ?? "";
    dispatchEvent(new Event("themechange"));
  }, [theme]);
  const toggle = () => {
    const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    setTheme(dark ? "light" : "dark");
    store("theme", dark ? "light" : "dark");
  };
  return (
    <button class="quiet" aria-label="Switch between light and dark" onClick={toggle}>
      <Icon name="theme" />
    </button>
  );
}

function RepertoireRoute({ parts: [, screen, id = ""], query }: Route) {
  const repertoire = useLibrary().repertoires.get(id);
  if (!repertoire) return <PracticePage />;
  return screen === "drill" ? (
    <DrillPage key={id} repertoire={repertoire} query={query} />
  ) : (
    <RepertoirePage key={id} repertoire={repertoire} />
  );
}

function Page(route: Route) {
  const { query, visit } = route;
  const [section, detail] = route.parts;
  if (section === "explore") return <ExplorePage key={visit} query={query} />;
  if (section === "review") {
    if (detail === "insights") return <InsightsPage />;
    return detail ? <ReviewPage key={visit} id={detail} query={query} /> : <LibraryPage />;
  }
  if (section === "practice") {
    if (detail === "cards") return <CardsPage />;
    return detail === "worksheet" ? <Worksheet /> : <RepertoireRoute {...route} />;
  }
  return detail ? <GamePage key={detail} id={detail} /> : <Lobby key={visit} query={query} />;
}

/** A screen with a board has the engine to itself. */
function hasBoard([section, detail = ""]: string[]): boolean {
  return section === "explore" || !["", "insights", "worksheet"].includes(detail);
}

/** With no address of its own, the page opens on the game in progress. */
function landing(): string {
  const [latest] = loadGames();
  return latest?.result === "*" ? `play/${latest.id}` : "play";
}

export function App({ engine }: { engine: Engine }) {
  const route = useRoute(landing);
  const [section = "play"] = route.parts;
  const models = useAnswer("models", () => engine.models());
  const shelves = useAnswer("library", Library.open);
  const [newer, setNewer] = useState<Catalogue>();
  const [catalogue, library] = [newer ?? models.answer, shelves.answer];
  const trouble = models.trouble ?? shelves.trouble;
  const hunch = useMemo(() => {
    const refresh = async () => setNewer(await engine.models());
    return catalogue && library && { engine, catalogue, library, refresh };
  }, [engine, catalogue, library]);
  return (
    <>
      <Sprites />
      <header>
        <a class="brand" href="#/play" aria-label="Hunch">
          <img src="icon.svg" alt="" />
          <span>Hunch</span>
        </a>
        <nav>
          {TABS.map((tab) => (
            <a
              key={tab}
              href={`#/${tab.toLowerCase()}`}
              aria-current={tab.toLowerCase() === section ? "page" : undefined}
            >
              {tab}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main>
        {trouble && <p role="alert">{trouble}</p>}
        {!hunch && !trouble && <output class="muted">Loading Hunch…</output>}
        {hunch && (
          <Hunch.Provider value={hunch}>
            <StorageAlert />
            <Background paused={hasBoard(route.parts)}>
              <Page {...route} />
            </Background>
          </Hunch.Provider>
        )}
      </main>
      <footer>
        Pieces by Colin M. L. Burnett · <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
