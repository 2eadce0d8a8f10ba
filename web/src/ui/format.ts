import type { Color, Judgement, Step } from "../engine/types";

export const COLORS = ["white", "black"] as const;

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

export const GLYPHS: Record<Judgement, string> = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const other = (color: Color): Color => (color === "white" ? "black" : "white");

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const turnOf = (fen: string): Color => (fen.split(" ")[1] === "b" ? "black" : "white");

/** A FEN without its counters, which all ways to reach the position share. */
export const positionOf = (fen: string) => fen.split(" ", 4).join(" ");

/** Half-moves since the start of a game, by a FEN's counters. */
export const plyOf = (fen: string) =>
  2 * (Number(fen.split(" ")[5]) - 1) + (turnOf(fen) === "black" ? 1 : 0);

/** "12." or "12…". */
export const numberOf = (ply: number) => `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."}`;

/** As in "12… Qg5 13. Nxg5". */
export function lineText(start: string, line: Step[]): string {
  const first = plyOf(start);
  const numbered = (index: number) => index === 0 || (first + index) % 2 === 0;
  return line
    .map(({ san }, index) => (numbered(index) ? `${numberOf(first + index)} ${san}` : san))
    .join(" ");
}

/** As in "in 10 minutes", for a time in milliseconds since 1970. */
export function fromNow(time: number): string {
  const minutes = Math.max(1, (time - Date.now()) / 60_000);
  const [unit, size] =
    minutes < 59
      ? (["minute", 1] as const)
      : minutes < 1400
        ? (["hour", 60] as const)
        : (["day", 1440] as const);
  return new Intl.RelativeTimeFormat("en").format(Math.round(minutes / size), unit);
}

export function percent(share: number): string {
  if (share >= 0.995 && share < 1) return ">99%";
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** With a decimal for a rare move, so that two such shares can be told apart. */
export function shareOfPlayers(share: number): string {
  if (share >= 0.0995) return percent(share);
  return share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

/** A loss of winning chances. */
export const points = (loss: number) => count(Math.round(100 * loss), "point");

export function duration(seconds: number): string {
  if (seconds < 60) return `${seconds.toFixed(seconds < 9.95 ? 1 : 0)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");

export function clockFace(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  const face = `${hours ? `${hours}:` : ""}${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
  return seconds < 10 ? `${face}.${Math.floor(seconds * 10) % 10}` : face;
}

/** PGN's "180+2" as players say it: "3+2". */
export function controlName(control: string | null): string {
  const [, base, increment = "0"] = /^([\d.]+)(?:\+([\d.]+))?$/.exec(control ?? "") ?? [];
  return base ? `${Number((Number(base) / 60).toFixed(2))}+${increment}` : "";
}

export const resultName = (result: string) => result.replaceAll("1/2", "½").replace("-", "–");

export const count = (size: number, noun: string) => `${size} ${noun}${size === 1 ? "" : "s"}`;
