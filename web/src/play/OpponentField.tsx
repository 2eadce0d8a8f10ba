import { useState } from "preact/hooks";
import type { GameList, Site } from "../engine/types";
import { PART, partsOf } from "../library/accounts";
import { sideOf } from "../library/library";
import { NameField } from "../library/NameField";
import { put, type Records } from "../library/records";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch, useLibrary } from "../ui/context";
import { FileButton, textOf } from "../ui/files";
import { count } from "../ui/format";
import { useAction } from "../ui/hooks";
import { Select } from "../ui/Select";

export type Opponent = Records["opponents"];

/** The newest of a player's games, within a request's limit on size. */
function newestOf(games: GameList["games"], name: string): string {
  const MOST_GAMES = 2000;
  let room = 3e6;
  return games
    .filter((game) => sideOf(game, [name]))
    .toSorted((a, b) => (b.time ?? 0) - (a.time ?? 0))
    .filter(({ pgn }, index) => index < MOST_GAMES && (room -= pgn.length) > 0)
    .map(({ pgn }) => pgn)
    .join("\n\n");
}

interface Props {
  value: Opponent | undefined;
  onChange: (opponent: Opponent | undefined) => void;
  onModel: (name: string) => void;
}

export function OpponentField({ value, onChange, onModel }: Props) {
  const { engine, refresh } = useHunch();
  const library = useLibrary();
  /** A file's games, while it is not known whose they are. */
  const [unowned, setUnowned] = useState<GameList["games"]>([]);
  const { run, busy, trouble } = useAction();

  async function add(games: GameList["games"], name: string, signal: AbortSignal) {
    const pgn = newestOf(games, name);
    if (!pgn) throw new Error(`there are no games of standard chess under the name ${name}`);
    const described = await engine.opponent(pgn, name);
    const opponent = { ...described, id: described.name.toLowerCase() };
    await library.change(put("opponents", opponent));
    setUnowned([]);
    if (!signal.aborted) onChange(opponent);
  }
  const addName = (site: Site, typed: string) =>
    run(async (signal) => {
      let [games, name] = [[] as GameList["games"], typed];
      for await (const part of partsOf(site)(engine, typed, {}, signal)) {
        [games, name] = [[...games, ...part.list.games], part.name];
        if (games.length >= PART) break;
      }
      await add(games, name, signal);
    });
  const addFiles = (files: File[]) =>
    run(async (signal) => {
      const { games, player } = await engine.games(
        (await Promise.all(files.map(textOf))).join("\n\n"),
      );
      if (player) await add(games, player, signal);
      else setUnowned(games);
    });
  const addModel = ([file]: File[]) =>
    run(async () => {
      const name = file && (await engine.addModel?.(file));
      await refresh();
      if (name) onModel(name);
    });
  const names = [...new Set(unowned.flatMap(({ white, black }) => [white.name, black.name]))];

  return (
    <details>
      <summary>{value ? `Sparring against ${value.name}` : "Spar against someone"}</summary>
      <div class="stack">
        <p class="muted">
          Hunch plays a person’s own openings, as often as they do, and then goes on at their
          rating.
        </p>
        {library.opponents.size > 0 && (
          <div class="inline">
            <Select
              label="Against"
              options={[
                ["", "Nobody in particular"],
                ...[...library.opponents.values()].map(
                  ({ id, name, games }) => [id, `${name}, from ${count(games, "game")}`] as const,
                ),
              ]}
              value={value?.id ?? ""}
              onChange={(id) => onChange(library.opponents.get(id))}
            />
            {value && (
              <ConfirmButton
                question="Really?"
                onConfirm={() => {
                  onChange(undefined);
                  return library.change({ shelf: "opponents", id: value.id });
                }}
              >
                Forget
              </ConfirmButton>
            )}
          </div>
        )}
        <NameField label="Their user name" busy={busy} onFetch={addName} />
        <div class="buttons">
          <FileButton onFiles={addFiles}>A PGN of their games</FileButton>
          {engine.addModel && <FileButton onFiles={addModel}>A model file</FileButton>}
        </div>
        {names.length > 0 && (
          <Select
            label="Which player?"
            options={[["", ""], ...names.toSorted().map((name) => [name, name] as const)]}
            value=""
            onChange={(name) => run((signal) => add(unowned, name, signal))}
          />
        )}
        {busy && <progress aria-label="Reading their games" />}
        {trouble && <p role="alert">{trouble}</p>}
        <p class="muted">
          A model that <code>hunch train --player</code> has made of them can play the rest.{" "}
          {engine.addModel ? (
            "Add its file here."
          ) : (
            <>
              Start Hunch with <code>--model human --model FILE</code>, and choose it above.
            </>
          )}
        </p>
      </div>
    </details>
  );
}
