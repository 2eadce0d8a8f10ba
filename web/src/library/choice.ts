// Which of the library's games the list, the insights and the background reviews are about.
import { useStored } from "../ui/hooks";
import type { LibraryGame } from "./records";

export interface GameChoice {
  search: string;
  /** One of the user's names. This and the next three are empty for any. */
  name: string;
  speed: string;
  /** As 2024-03-17. */
  since: string;
  until: string;
  /** How many of the newest are reviewed and compared. */
  most: number;
}

export const EVERY_GAME: GameChoice = {
  search: "",
  name: "",
  speed: "",
  since: "",
  until: "",
  most: 50,
};

export const useGameChoice = () => useStored("game-choice", EVERY_GAME);

/** By all but `search` and `most`. */
export function chosen(games: LibraryGame[], choice: GameChoice): LibraryGame[] {
  const since = Date.parse(choice.since) / 1000;
  const until = Date.parse(choice.until) / 1000 + 86_400;
  return games.filter(
    ({ time, speed, own, ...game }) =>
      (!choice.name || (own && game[own].name === choice.name)) &&
      (!choice.speed || speed === choice.speed) &&
      (!choice.since || (time !== null && time >= since)) &&
      (!choice.until || (time !== null && time < until)),
  );
}

/** The newest of the user's own. */
export function studied(games: LibraryGame[], choice: GameChoice): LibraryGame[] {
  return chosen(games, choice)
    .filter(({ own }) => own)
    .slice(0, choice.most);
}
