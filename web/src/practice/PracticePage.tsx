import { useState } from "preact/hooks";
import { BackgroundProgress } from "../library/Background";
import { put } from "../library/records";
import { useHunch, useLibrary } from "../ui/context";
import { download, FileButton, pgnFile, textOf, useDrop } from "../ui/files";
import { capital, count, fromNow } from "../ui/format";
import { go, useAction } from "../ui/hooks";
import { deckAsPgn, deckOf, waiting } from "./deck";

function Mistakes() {
  const { engine } = useHunch();
  const deck = deckOf(useLibrary());
  const { run, busy, trouble } = useAction();
  const now = waiting(deck);
  const fresh = now.filter(({ due }) => due === undefined).length;
  const exportPgn = async () =>
    download("hunch-mistakes.pgn", pgnFile(await deckAsPgn(engine, deck)));
  return (
    <section class="card stack roomy">
      <h1>My mistakes</h1>
      <p class="muted">
        Each error worth studying in <a href="#/review">your games</a> becomes a card. Those that
        you get wrong come back soon, and the others less and less often.
      </p>
      <BackgroundProgress />
      {deck.length === 0 ? (
        <p>There are no cards yet. Add some of your games, or play one.</p>
      ) : (
        <>
          <p>
            {count(deck.length, "card")}: {now.length - fresh} due and {fresh} new.
            {now.length === 0 &&
              ` The next is due ${fromNow(Math.min(...deck.map(({ due = 0 }) => due)))}.`}
          </p>
          {now.length > 0 && (
            <a class="button primary large" href="#/practice/cards">
              Practise
            </a>
          )}
          <div class="buttons">
            <a class="button" href="#/practice/worksheet">
              Worksheet
            </a>
            <button disabled={busy} onClick={() => run(exportPgn)}>
              Export as PGN
            </button>
          </div>
        </>
      )}
      {trouble && <p role="alert">{trouble}</p>}
    </section>
  );
}

function Repertoires() {
  const { engine } = useHunch();
  const library = useLibrary();
  const [text, setText] = useState("");
  const { run, busy, trouble } = useAction(text);
  const add = async (pgn: string, fileName: string, signal: AbortSignal) => {
    const { name, color } = await engine.repertoire({ pgn }, signal);
    const same = [...library.repertoires.values()].find((each) => each.pgn === pgn);
    const id = same?.id ?? Date.now().toString(36);
    const title = name || fileName || `${capital(color)} repertoire`;
    if (!same) await library.change(put("repertoires", { id, name: title, color, pgn }));
    signal.throwIfAborted();
    go(`practice/repertoire/${id}`);
  };
  const addFiles = (files: File[]) =>
    run(async (signal) => {
      const texts = await Promise.all(files.map(textOf));
      await add(texts.join("\n\n"), files[0]?.name.replace(/\.pgn$/i, "") ?? "", signal);
    });
  const dragging = useDrop(addFiles);
  return (
    <section class={`card stack roomy ${dragging ? "dropping" : ""}`}>
      <h1>My openings</h1>
      <p class="muted">
        Add your repertoire as a PGN with variations, such as a Lichess study’s. See what it lacks
        and where your games left it, and drill it.
      </p>
      {library.repertoires.size > 0 && (
        <ul class="entries">
          {[...library.repertoires.values()].map(({ id, name, color }) => (
            <li key={id}>
              <a href={`#/practice/repertoire/${id}`}>
                <span class={`disc ${color}`} title={`For ${color}`} />
                <strong>{name}</strong>
              </a>
              <a class="button" href={`#/practice/drill/${id}`}>
                Drill
              </a>
            </li>
          ))}
        </ul>
      )}
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          run((signal) => add(text, "", signal));
        }}
      >
        <label>
          Paste a repertoire, or drop a file here
          <textarea
            rows={4}
            required
            spellcheck={false}
            placeholder="1. e4 e5 (1... c5 2. c3) 2. Nf3 …"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <div class="buttons">
          <button disabled={busy}>Add</button>
          <FileButton onFiles={addFiles}>Choose a file</FileButton>
        </div>
      </form>
      {busy && <progress aria-label="Reading the repertoire" />}
      {trouble && <p role="alert">{trouble}</p>}
    </section>
  );
}

export function PracticePage() {
  return (
    <div class="lobby">
      <Mistakes />
      <Repertoires />
    </div>
  );
}
