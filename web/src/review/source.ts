// The games under review, and the choices made about them. They are kept for the tab, so that a
// reload or the way back from a game finds them as they were.
import { useState } from "preact/hooks";
import type { Color, GameList, ListedGame, ReviewRequest } from "../engine/types";
import { COLORS } from "../ui/format";
import { go } from "../ui/hooks";
import { load, store } from "../ui/storage";

/** Null leaves a side to the file, or else to the estimate. */
export type Ratings = Record<Color, number | null>;

export interface Source extends GameList {
  /** Of a Lichess user's games: what was typed, and how many were asked for. */
  fetched?: { name: string; most: number };
  /** The side from which a link shows its game. */
  side?: Color;
}

export const loadSource = () => load<Source>("source", "sessionStorage");

export function keepSource(source: Source): void {
  store("source", source, "sessionStorage");
  store("choices", {}, "sessionStorage");
}

export function openSource(source: Source): void {
  keepSource(source);
  const [first, second] = source.games;
  go(first && !second && source.skipped.length === 0 ? `review/${first.game}` : "review/games");
}

const choices = () => load<Record<string, unknown>>("choices", "sessionStorage") ?? {};

/** Like useState, but it lasts until other games are opened. */
export function useChoice<T>(name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (name in choices() ? (choices()[name] as T) : initial));
  const choose = (chosen: T) => {
    store("choices", { ...choices(), [name]: chosen }, "sessionStorage");
    setValue(chosen);
  };
  return [value, choose];
}

export const ratingsChoice = (game: ListedGame) => `ratings of ${game.game}`;

export function requestFor(game: ListedGame): ReviewRequest {
  const ratings = choices()[ratingsChoice(game)] as Ratings | undefined;
  return {
    pgn: game.pgn,
    white_elo: ratings?.white ?? undefined,
    black_elo: ratings?.black ?? undefined,
  };
}

/** The name whose games were last opened, by which a single game is known to be theirs. */
export const usualPlayer = () => load<string>("reviewed-player") ?? undefined;

export function rememberPlayer({ player }: GameList): void {
  if (player) store("reviewed-player", player);
}

export function sideOf(game: ListedGame, player: string | null): Color | null {
  return COLORS.find((color) => game[color].name.toLowerCase() === player?.toLowerCase()) ?? null;
}
