import { useLibrary } from "../ui/context";
import { Select } from "../ui/Select";
import { sideOf } from "./library";

/** Asks whose some games are. It offers the names that are in the most of them. */
export function Whose({ ids }: { ids: string[] }) {
  const library = useLibrary();
  const games = ids.flatMap((id) => library.games.get(id) ?? []);
  const counts = new Map<string, number>();
  for (const { name } of games.flatMap(({ white, black }) => [white, black]))
    counts.set(name, (counts.get(name) ?? 0) + 1);
  const [mine = ""] = games.flatMap((game) => (game.own ? game[game.own].name : []));
  const names = [...counts].toSorted((a, b) => b[1] - a[1]).map(([name]) => name);
  const offered = [...new Set([mine, ...names.slice(0, 200)])].filter(Boolean);
  return (
    <Select
      label="In these games, I am"
      options={[...offered.map((name) => [name, name] as const), ["", "None of the players"]]}
      value={mine}
      onChange={(name) => library.changeGames(ids, (game) => ({ own: sideOf(game, [name]) }))}
    />
  );
}
