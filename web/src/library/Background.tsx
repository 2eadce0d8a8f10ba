// The reviews that run behind every screen.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import { messageOf, Unavailable } from "../engine/engine";
import { fileFinishedGames } from "../play/actions";
import { ReviewProgress } from "../review/ReviewProgress";
import { useHunch, useLibrary } from "../ui/context";
import { count } from "../ui/format";
import { useAnswer, useStored } from "../ui/hooks";
import { EVERY_GAME, studied, useGameChoice } from "./choice";
import { needsReview, reviewOnce } from "./reviews";

const Status = createContext({ waiting: 0, trouble: "" });

const useStopped = () => useStored("background", { stopped: false });

/** `paused` leaves the engine to the screen that is open. */
export function Background({ paused, children }: { paused: boolean; children: ComponentChildren }) {
  const hunch = useHunch();
  const library = useLibrary();
  const [choice] = useGameChoice();
  const [{ stopped }] = useStopped();
  /** Each game gets one try, with any reason why that failed. */
  const [tried, setTried] = useState(new Map<string, string>());

  useEffect(() => {
    // What cannot be filed now is filed the next time.
    if (!paused) fileFinishedGames(hunch).catch(() => {});
  }, [hunch, paused]);

  const games = library.newestFirst;
  const queue = useMemo(
    () =>
      [...new Set([...studied(games, choice), ...studied(games, EVERY_GAME)])].filter(
        (game) => needsReview(game, hunch.catalogue) && !tried.has(`${game.id} ${game.added}`),
      ),
    [games, choice, hunch, tried],
  );
  const next = paused || stopped ? undefined : queue[0];
  const { trouble } = useAnswer(next?.id ?? null, async (signal) => {
    if (!next) return;
    let failure = "";
    await reviewOnce(hunch, next, signal).catch((error: unknown) => {
      if (signal.aborted || error instanceof Unavailable) throw error;
      failure = `${next.white.name} – ${next.black.name} was not reviewed. ${messageOf(error)}`;
    });
    if (failure || !library.games.get(next.id)?.digest?.engine)
      setTried((old) => new Map(old).set(`${next.id} ${next.added}`, failure));
  });

  const failure = [...tried.values()].findLast(Boolean);
  const status = useMemo(
    () => ({ waiting: queue.length, trouble: trouble ?? failure ?? "" }),
    [queue.length, trouble, failure],
  );
  return <Status.Provider value={status}>{children}</Status.Provider>;
}

export function BackgroundProgress() {
  const { waiting, trouble } = useContext(Status);
  const [{ stopped }, change] = useStopped();
  const left = `${count(waiting, "game")} to go`;
  return (
    <>
      {waiting > 0 && (
        <ReviewProgress
          label={stopped ? `Reviews are stopped, with ${left}.` : `Reviewing, with ${left}…`}
          share={undefined}
          stopped={stopped}
          onStop={(stop) => change({ stopped: stop })}
        />
      )}
      {trouble && <p role="alert">{trouble}</p>}
    </>
  );
}
