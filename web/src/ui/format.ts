import type { Color, Judgement } from "../engine/types";

export const COLORS = ["white", "black"] as const;

export const GLYPHS: Record<Judgement, string> = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const other = (color: Color): Color => (color === "white" ? "black" : "white");

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const turnOf = (fen: string): Color => (fen.split(" ")[1] === "b" ? "black" : "white");

/** Half-moves since the start of a game, by a FEN's counters. */
export const plyOf = (fen: string) =>
  2 * (Number(fen.split(" ")[5]) - 1) + (turnOf(fen) === "black" ? 1 : 0);

/** "12." or "12…". */
export const numberOf = (ply: number) => `${Math.floor(ply / 2) + 1}${ply % 2 ? "…" : "."}`;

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
