// Games and settings, as the browser keeps them.
import type { Color, Model, Result, Scoresheet } from "../engine/types";
import { other, START } from "../ui/format";
import { useStored } from "../ui/hooks";
import { forget, load, store, storedKeys } from "../ui/storage";

export const LOWEST_RATING = 600;
export const HIGHEST_RATING = 2800;

export const withinRatings = (elo: number) =>
  Math.min(Math.max(10 * Math.round(elo / 10), LOWEST_RATING), HIGHEST_RATING);

/** A label is a promise, so a model with a card is offered only at the ratings that it vouches for. */
export const opponentRatings = (model: Model | undefined): [number, number] =>
  model?.vouched_ratings ?? [LOWEST_RATING, HIGHEST_RATING];

/** The nearest of those. */
export function opponentRating(model: Model | undefined, elo: number): number {
  const [low, high] = opponentRatings(model);
  return Math.min(Math.max(withinRatings(elo), low), high);
}

/** In seconds. */
export interface TimeControl {
  base: number;
  increment: number;
}

export interface Settings {
  color: Color | "random";
  model: string;
  elo: number;
  control: TimeControl | null;
  humanTime: boolean;
  adaptive: boolean;
  /** The games that have adjusted `elo` since it was last set by hand. */
  adapted: number;
}

export interface Game {
  id: string;
  started: number;
  /** The player's. */
  color: Color;
  model: string;
  /** Null for a model that takes no rating. */
  elo: number | null;
  control: TimeControl | null;
  humanTime: boolean;
  /** Whether its result is to adjust the next opponent. */
  adapts: boolean;
  /** The person whose openings Hunch plays, by their id in the library. */
  opponent?: { id: string; name: string };
  /** The position that it was started from, if one was chosen. Such games are tallied. */
  from?: string;
  start: string;
  /** In UCI. The first `given` were there before the game began. */
  moves: string[];
  given: number;
  /** What the mover had left after each move. */
  clocks: (number | null)[];
  left: Record<Color, number>;
  lastDrawOffer: number;
  drawOffered: boolean;
  result: Result;
  reason: string;
}

const usualSettings = (model: string): Settings => ({
  color: "white",
  model,
  elo: 1500,
  control: { base: 600, increment: 0 },
  humanTime: true,
  adaptive: false,
  adapted: 0,
});

export function loadSettings(model: string): Settings {
  return { ...usualSettings(model), ...load<Partial<Settings>>("settings") };
}

export const useSettings = (model: string) => useStored("settings", usualSettings(model));

/** Whether it is played from the first move of the usual start. */
export const isWhole = ({ start, given }: Pick<Game, "start" | "given">) =>
  start === START && given === 0;

export const gameKey = (id: string) => `game.${id}`;
export const saveGame = (game: Game) => store(gameKey(game.id), game);
export const deleteGame = (id: string) => forget(gameKey(id));

export function loadGame(id: string): Game | null {
  const game = load<Game>(gameKey(id));
  return game?.id === id && Array.isArray(game.moves) && game.left ? game : null;
}

/** Newest first. */
export function loadGames(): Game[] {
  return storedKeys()
    .filter((key) => key.startsWith(gameKey("")))
    .flatMap((key) => loadGame(key.slice(gameKey("").length)) ?? [])
    .toSorted((a, b) => b.started - a.started);
}

/** As on Lichess, a base of 0 gives three seconds or more. */
export function fullClocks(control: TimeControl | null): Record<Color, number> {
  const seconds = control ? control.base || Math.max(control.increment, 3) : 0;
  return { white: seconds, black: seconds };
}

type GameSetup = Pick<
  Game,
  | "color"
  | "model"
  | "elo"
  | "control"
  | "humanTime"
  | "adapts"
  | "start"
  | "moves"
  | "opponent"
  | "from"
>;

export function createGame(terms: GameSetup): Game {
  const started = Date.now();
  const game: Game = {
    ...terms,
    id: started.toString(36),
    started,
    given: terms.moves.length,
    clocks: terms.moves.map(() => null),
    left: fullClocks(terms.control),
    lastDrawOffer: 0,
    drawOffered: false,
    result: "*",
    reason: "",
  };
  saveGame(game);
  return game;
}

export const winFor = (color: Color): Result => (color === "white" ? "1-0" : "0-1");

/** The player's: 1, a half or 0. */
export const scoreOf = ({ result, color }: Game) =>
  result === "1/2-1/2" ? 0.5 : Number(result === winFor(color));

/**
 * Moves the next opponent towards the player's level, by steps that shrink from 150 to 30. Only the
 * newest such game counts, and only if the rating is still the one that it was played against.
 */
export function adaptTo(game: Game, model: Model | undefined): void {
  const settings = loadSettings(game.model);
  const newest = loadGames().find(({ adapts }) => adapts);
  const usual = opponentRating(model, settings.elo);
  if (!settings.adaptive || !isWhole(game) || newest?.id !== game.id || game.elo !== usual) return;
  const step = Math.max(30, 150 / (1 + settings.adapted / 2)) * (2 * scoreOf(game) - 1);
  const elo = opponentRating(model, usual + 10 * Math.round(step / 10));
  store("settings", { ...settings, elo, adapted: settings.adapted + 1 });
}

export const controlText = (control: TimeControl) => `${control.base}+${control.increment}`;

export function opponentName({ model, opponent }: Game): string {
  if (opponent) return `Hunch as ${opponent.name}`;
  return model === "human" ? "Hunch" : `Hunch (${model})`;
}

export function scoresheet(game: Game): Scoresheet {
  const date = new Date(game.started);
  const parts = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
  const names = { [game.color]: "You", [other(game.color)]: opponentName(game) };
  return {
    fen: game.start,
    moves: game.moves,
    clocks: game.clocks,
    result: game.result,
    tags: {
      Event: "Casual game",
      Site: "Hunch",
      Date: parts.map((part) => String(part).padStart(2, "0")).join("."),
      Round: "-",
      White: names.white ?? "",
      Black: names.black ?? "",
      ...(game.elo !== null && {
        [game.color === "white" ? "BlackElo" : "WhiteElo"]: `${game.elo}`,
      }),
      UTCDate: date.toISOString().slice(0, 10).replaceAll("-", "."),
      UTCTime: date.toISOString().slice(11, 19),
      TimeControl: game.control ? controlText(game.control) : "-",
      Termination:
        game.result === "*"
          ? "Unterminated"
          : game.reason.startsWith("time")
            ? "Time forfeit"
            : "Normal",
    },
  };
}
