// What can be done with a saved game, from its page or from the list.
import type { Engine } from "../engine/engine";
import type { Services } from "../ui/context";
import { download, pgnFile } from "../ui/files";
import { other } from "../ui/format";
import { go } from "../ui/hooks";
import { load, store } from "../ui/storage";
import { type Game, isWhole, loadGames, loadSettings, scoresheet } from "./saved";

export async function downloadPgn(engine: Engine, game: Game): Promise<void> {
  const sheet = scoresheet(game);
  download(`hunch-${sheet.tags.Date}-${game.id}.pgn`, pgnFile(await engine.pgn(sheet)));
}

/** The games that have been put in the library, so that one taken out again stays out. */
const filed = () => load<string[]>("filed") ?? [];

/** Returns its id there. The player is taken to be as strong as the opponent that they chose. */
async function fileGame({ engine, library }: Services, game: Game): Promise<string> {
  const sheet = scoresheet(game);
  const own = game.elo ?? loadSettings(game.model).elo;
  const elos = { [game.color]: own, [other(game.color)]: game.elo ?? own };
  const tags = { ...sheet.tags, WhiteElo: `${elos.white}`, BlackElo: `${elos.black}` };
  const { games } = await engine.games(await engine.pgn({ ...sheet, tags }));
  // Moves that were given are not the player's, and must not count among their errors.
  const { stored } = await library.addGames(games, () => (game.given === 0 ? game.color : null));
  if (stored) store("filed", [...new Set([...filed(), game.id])]);
  return games[0]?.id ?? "";
}

/** All whole games. One from a chosen position goes there only if it is reviewed. */
export async function fileFinishedGames(hunch: Services): Promise<void> {
  const known = new Set(filed());
  for (const game of loadGames()) {
    if (game.result !== "*" && game.moves.length >= 2 && isWhole(game) && !known.has(game.id))
      await fileGame(hunch, game);
  }
}

export async function reviewGame(hunch: Services, game: Game, signal: AbortSignal): Promise<void> {
  const id = await fileGame(hunch, game);
  signal.throwIfAborted();
  go(`review/${id}?${new URLSearchParams({ at: String(game.given), side: game.color })}`);
}
