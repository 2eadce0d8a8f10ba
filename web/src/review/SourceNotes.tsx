import { useHunch } from "../ui/context";
import { count } from "../ui/format";
import { useAction } from "../ui/hooks";
import { keepSource, type Source } from "./source";

export const USUAL_FETCH = 20;
const LARGEST_FETCH = 200;

/** Says which games are not in the list, and why. */
export function SourceNotes({ source, onChange }: { source: Source; onChange: () => void }) {
  const { engine } = useHunch();
  const { run, busy, trouble } = useAction();
  const { games, skipped, fetched } = source;
  const fetchMore = (name: string) =>
    run(async (signal) => {
      const list = await engine.lichess(name, LARGEST_FETCH, signal);
      signal.throwIfAborted();
      keepSource({ ...list, fetched: { name, most: LARGEST_FETCH } });
      onChange();
    });
  return (
    <>
      {source.more && <p class="caution">Only the first {games.length} games were read.</p>}
      {fetched && games.length + skipped.length >= fetched.most && (
        <p class="caution">
          Only the newest {fetched.most} games were fetched.{" "}
          {fetched.most < LARGEST_FETCH ? (
            <button class="link" disabled={busy} onClick={() => fetchMore(fetched.name)}>
              Fetch up to {LARGEST_FETCH}
            </button>
          ) : (
            "For more, export them from Lichess as a file."
          )}
        </p>
      )}
      {busy && <progress aria-label="Fetching the games" />}
      {trouble && <p role="alert">{trouble}</p>}
      {skipped.length > 0 && (
        <details class="caution" open={skipped.length <= 3}>
          <summary>{count(skipped.length, "game")} left out</summary>
          {skipped.map(({ game, line, detail }) => (
            <p key={game}>
              Game {game}, line {line}: {detail}
            </p>
          ))}
        </details>
      )}
    </>
  );
}
