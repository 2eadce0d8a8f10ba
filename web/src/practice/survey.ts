import { useState } from "preact/hooks";
import type { LibraryGame, Records } from "../library/records";
import { loadSettings, withinRatings } from "../play/saved";
import { useHunch } from "../ui/context";
import { useAnswer } from "../ui/hooks";

const MOST_GAMES = 5000;

/** The rating in the user's newest reviewed game, or else the one that they play against. */
export function useOwnRating(): number {
  const { catalogue, library } = useHunch();
  const [elo] = useState(() => {
    const game = library.newestFirst.find(({ own, digest }) => own && digest);
    return (game?.own && game.digest?.[game.own].elo) || loadSettings(catalogue.default).elo;
  });
  return withinRatings(elo);
}

/** What the engine makes of a repertoire. `withGames` also asks where the user's games left it. */
export function useSurvey(
  { id, pgn, color }: Records["repertoires"],
  elo: number,
  withGames: boolean,
) {
  const { engine, library } = useHunch();
  return useAnswer(`${id} ${color} ${elo}`, async (signal) => {
    const games: LibraryGame[] = library.newestFirst
      .filter(({ own, first_moves }) => withGames && own === color && first_moves)
      .slice(0, MOST_GAMES);
    const request = { pgn, color, elo, games: games.map(({ first_moves }) => first_moves) };
    return { ...(await engine.repertoire(request, signal)), games };
  });
}
