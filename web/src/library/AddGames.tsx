import { useState } from "preact/hooks";
import type { Color, GameList, Site } from "../engine/types";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch, useLibrary } from "../ui/context";
import { FileButton, textOf, useDrop } from "../ui/files";
import { COLORS, count } from "../ui/format";
import { go, useAction } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { fetchAccount, type Fetched } from "./accounts";
import { importLibrary, isLibraryFile } from "./backup";
import { sideOf } from "./library";
import { NameField } from "./NameField";
import type { Account } from "./records";
import { Whose } from "./Whose";

const GAME_LINK = /^\s*\S*lichess\.org\/(?!@)[^/\s]+(?:\/(white|black))?\S*\s*$/i;

function Outcome({ ids, added, skipped, ask }: Fetched & { ask?: boolean }) {
  const repeated = ask ? ids.length - added : 0;
  return (
    <>
      <output>
        {added > 0 ? `Added ${count(added, "game")}.` : "No game was new."}
        {added > 0 && repeated > 0 && ` ${repeated} had been added already.`}
      </output>
      {ask && <Whose ids={ids} />}
      {skipped.length > 0 && (
        <details class="caution" open={skipped.length <= 3}>
          <summary>{count(skipped.length, "game")} left out</summary>
          {skipped.slice(0, 100).map(({ game, line, detail }) => (
            <p key={`${game} ${line} ${detail}`}>
              Game {game}, line {line}: {detail}
            </p>
          ))}
        </details>
      )}
    </>
  );
}

export function AddGames() {
  const hunch = useHunch();
  const { engine } = hunch;
  const library = useLibrary();
  const [pgn, setPgn] = useState("");
  const [outcome, setOutcome] = useState<Fetched & { ask?: boolean }>();
  const { run, busy, trouble } = useAction(pgn);

  const add = (action: (signal: AbortSignal) => Promise<void>) => {
    setOutcome(undefined);
    run(action);
  };
  /** One game is opened. `side` is the user's, where a link says so. */
  async function addList(list: GameList, signal: AbortSignal, side?: Color) {
    signal.throwIfAborted();
    const known = library.ownNames;
    // The first collection is taken to be the user's own. A later one may be anybody's.
    const first = known.every((name) => name === "You") && list.games.length > 1;
    const names = first && list.player ? [...known, list.player] : known;
    const { added } = await library.addGames(list.games, (game) => side ?? sideOf(game, names));
    signal.throwIfAborted();
    const ids = list.games.map(({ id }) => id);
    if (ids.length + list.skipped.length === 1) go(`review/${ids[0]}`);
    setOutcome({ ids, added, skipped: list.skipped, ask: true });
  }
  const addLink = (text: string) =>
    add(async (signal) => {
      const side = COLORS.find((color) => color === GAME_LINK.exec(text)?.[1]);
      await addList(await engine.lichess(text, 1, signal), signal, side);
    });
  const addAccount = (account: Pick<Account, "site" | "name">, older = false) =>
    add(async (signal) => setOutcome(await fetchAccount(hunch, account, older, signal)));
  const addName = (site: Site, name: string) =>
    GAME_LINK.test(name) ? addLink(name) : addAccount({ site, name });
  const addFiles = (files: File[]) =>
    add(async (signal) => {
      const texts: string[] = [];
      let added = 0;
      for (const file of files) {
        if (await isLibraryFile(file)) added += await importLibrary(library, file);
        else texts.push(await textOf(file));
      }
      if (texts.length > 0) await addList(await engine.games(texts.join("\n\n")), signal);
      else setOutcome({ ids: [], added, skipped: [] });
    });
  const dragging = useDrop(addFiles);

  return (
    <section class={`card stack roomy ${dragging ? "dropping" : ""}`}>
      <h2>Add games</h2>
      <NameField label="Your user name, or a Lichess game link" busy={busy} onFetch={addName} />
      {library.accounts.size > 0 && (
        <ul class="entries accounts">
          {[...library.accounts.values()].map((account) => (
            <li key={account.id}>
              <span>
                <strong>{account.name}</strong>
                <span class="muted">
                  {account.site === "lichess" ? "Lichess" : account.site}
                  {account.oldest !== null && " · the newest only"}
                </span>
              </span>
              <button disabled={busy} onClick={() => addAccount(account)}>
                Fetch new
              </button>
              {account.oldest !== null && (
                <button disabled={busy} onClick={() => addAccount(account, true)}>
                  Older
                </button>
              )}
              <ConfirmButton
                class="quiet"
                label="Forget this name"
                question="Forget?"
                onConfirm={() => library.change({ shelf: "accounts", id: account.id })}
              >
                <Icon name="remove" />
              </ConfirmButton>
            </li>
          ))}
        </ul>
      )}
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (GAME_LINK.test(pgn)) addLink(pgn);
          else add(async (signal) => addList(await engine.games(pgn), signal));
        }}
      >
        <label>
          Paste a PGN, or drop a file here
          <textarea
            rows={4}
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
          <FileButton onFiles={addFiles}>Choose a file</FileButton>
        </div>
        <p class="muted">A file may hold PGN, or a library that was exported.</p>
      </form>
      {busy && <progress aria-label="Reading the games" />}
      {trouble && <p role="alert">{trouble}</p>}
      {outcome && <Outcome {...outcome} />}
    </section>
  );
}
