import { detect } from "chardet";
import { useEffect, useState } from "preact/hooks";
import { TooLarge } from "../engine/engine";
import { useHunch } from "../ui/context";
import { COLORS } from "../ui/format";
import { useAction, useLatest } from "../ui/hooks";
import { loadSource, openSource, rememberPlayer, type Source, usualPlayer } from "./source";
import { USUAL_FETCH } from "./SourceNotes";

/** A larger file is refused before it is read. A server's own limit is usually lower. */
const MOST_MEGABYTES = 64;
const ADVICE =
  "Export fewer games, or give the file to hunch review in a terminal, which has no limit";

async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(detect(bytes) ?? "utf-8").decode(bytes);
}

export function Import() {
  const { engine } = useHunch();
  const [pgn, setPgn] = useState("");
  const [name, setName] = useState("");
  const [dragging, setDragging] = useState(false);
  const { run, busy, trouble } = useAction();

  /** What comes after the screen has been left is dropped. */
  const open = (read: (signal: AbortSignal) => Promise<Source>) =>
    run(async (signal) => {
      const source = await read(signal).catch((error: unknown) => {
        throw error instanceof TooLarge ? new Error(`${error.message}. ${ADVICE}`) : error;
      });
      signal.throwIfAborted();
      if (source.fetched || source.games.length > 2) rememberPlayer(source);
      openSource(source);
    });
  const fetchGames = (text: string) =>
    open(async (signal) => {
      const list = await engine.lichess(text, USUAL_FETCH, signal);
      const link = /lichess\.org\/(?!@)[^/]+(?:\/(white|black))?/i.exec(text);
      if (!link) return { ...list, fetched: { name: text, most: USUAL_FETCH } };
      const own = await engine.games(list.games[0]?.pgn ?? "", usualPlayer());
      return { ...own, side: COLORS.find((color) => color === link[1]) };
    });
  const openFiles = (files: FileList | null | undefined) => {
    const chosen = [...(files ?? [])];
    if (chosen.length === 0) return;
    open(async () => {
      if (chosen.reduce((bytes, { size }) => bytes + size, 0) > MOST_MEGABYTES * 2 ** 20)
        throw new TooLarge(`the page reads at most ${MOST_MEGABYTES} MB`);
      return engine.games((await Promise.all(chosen.map(textOf))).join("\n\n"), usualPlayer());
    });
  };
  const latest = useLatest(openFiles);
  useEffect(() => {
    const drag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") latest.current(event.dataTransfer.files);
    };
    const types = ["dragover", "dragleave", "drop"] as const;
    for (const type of types) addEventListener(type, drag);
    return () => types.forEach((type) => removeEventListener(type, drag));
  }, [latest]);

  const submit = (text: string, online: boolean) => (event: Event) => {
    event.preventDefault();
    if (online) fetchGames(text);
    else open(() => engine.games(text, usualPlayer()));
  };
  return (
    <div class={`card stack roomy narrow ${dragging ? "dropping" : ""}`}>
      <h1>Review your games</h1>
      <p class="muted">
        See where a game turned, how many players of your rating would have gone wrong there too,
        and what you could really have found.
      </p>
      <form class="stack" onSubmit={submit(pgn, /^\s*\S*lichess\.org\/\S+\s*$/.test(pgn))}>
        <label>
          Paste a PGN, or drop a file here
          <textarea
            rows={9}
            required
            spellcheck={false}
            placeholder="1. e4 e5 2. Nf3 Nc6 …"
            value={pgn}
            onInput={(event) => setPgn(event.currentTarget.value)}
          />
        </label>
        <div class="buttons">
          <button class="primary" disabled={busy}>
            Review
          </button>
          <label class="button">
            Choose a file
            <input
              class="unseen"
              type="file"
              multiple
              onChange={({ currentTarget }) => {
                openFiles(currentTarget.files);
                currentTarget.value = "";
              }}
            />
          </label>
        </div>
      </form>
      <form class="inline" onSubmit={submit(name, true)}>
        <label>
          Or a Lichess user name or game link
          <input
            required
            autocapitalize="off"
            spellcheck={false}
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <button disabled={busy}>Fetch</button>
      </form>
      {busy && <progress aria-label="Reading the games" />}
      {trouble && <p role="alert">{trouble}</p>}
      {loadSource() && <a href="#/review/games">Back to the games that you last opened</a>}
    </div>
  );
}
