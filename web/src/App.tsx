import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Sprites } from "./board/Sprites";
import type { Engine } from "./engine/engine";
import { GamePage } from "./play/GamePage";
import { Lobby } from "./play/Lobby";
import { loadGames } from "./play/saved";
import { ExplorePage } from "./review/ExplorePage";
import { ReviewPage } from "./review/ReviewPage";
import { Hunch } from "./ui/context";
import { type Route, useAnswer, useRoute } from "./ui/hooks";
import { Icon } from "./ui/Icon";
import { load, store } from "./ui/storage";

const TABS = ["Play", "Review", "Explore"];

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

function Page({ parts: [section, detail], query, visit }: Route) {
  if (section === "review") return <ReviewPage detail={detail} />;
  if (section === "explore") return <ExplorePage key={visit} query={query} />;
  return detail ? <GamePage key={detail} id={detail} /> : <Lobby />;
}

/** With no address of its own, the page opens on the game in progress. */
function landing(): string {
  const [latest] = loadGames();
  return latest?.result === "*" ? `play/${latest.id}` : "play";
}

export function App({ engine }: { engine: Engine }) {
  const route = useRoute(landing);
  const [section = "play"] = route.parts;
  const { answer: catalogue, trouble } = useAnswer("models", () => engine.models());
  const hunch = useMemo(() => catalogue && { engine, catalogue }, [engine, catalogue]);
  return (
    <>
      <Sprites />
      <header>
        <a class="brand" href="#/play">
          <img src="icon.svg" alt="" />
          Hunch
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
            <Page {...route} />
          </Hunch.Provider>
        )}
      </main>
      <footer>
        Pieces by Colin M. L. Burnett · <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
