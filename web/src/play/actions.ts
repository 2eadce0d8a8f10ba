// What can be done with a saved game, from its page or from the list.
import type { Engine } from "../engine/engine";
import { openSource } from "../review/source";
import { other } from "../ui/format";
import { type Game, loadSettings, scoresheet } from "./saved";

export async function downloadPgn(engine: Engine, game: Game): Promise<void> {
  const sheet = scoresheet(game);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([await engine.pgn(sheet)], { type: "application/x-chess-pgn" }),
  );
  link.download = `hunch-${sheet.tags.Date}-${game.id}.pgn`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The player is taken to be as strong as the opponent that they chose. */
export async function reviewGames(
  engine: Engine,
  games: Game[],
  signal: AbortSignal,
): Promise<void> {
  const texts: string[] = [];
  for (const game of games) {
    const sheet = scoresheet(game);
    const own = game.elo ?? loadSettings(game.model).elo;
    const elos = { [game.color]: own, [other(game.color)]: game.elo ?? own };
    const tags = { ...sheet.tags, WhiteElo: `${elos.white}`, BlackElo: `${elos.black}` };
    texts.push(await engine.pgn({ ...sheet, tags }));
  }
  const list = await engine.games(texts.join("\n"), "You");
  signal.throwIfAborted();
  openSource(list);
}
