// What the library stores. The database and an exported file hold the same records.
import * as v from "valibot";
import type { Review } from "../engine/types";

/** Raise it, and migrate in store.ts and backup.ts, when a record changes its meaning. */
export const FORMAT = 1;

const id = v.string();
const color = v.picklist(["white", "black"]);
const maybeNumber = v.nullable(v.number());
const sides = <Schema extends v.GenericSchema>(side: Schema) => ({ white: side, black: side });

const step = v.object({
  uci: v.string(),
  san: v.string(),
  fen: v.string(),
  check: v.nullable(v.string()),
});

/** An error worth studying. */
const card = v.object({
  /** Before the error. */
  fen: v.string(),
  /** The move that led there. */
  last: v.optional(step),
  ply: v.number(),
  /** The error, as in "12… Qg5??". */
  played: v.string(),
  why: v.string(),
  best_line: v.array(step),
  known: v.array(
    v.object({
      uci: v.string(),
      eval: v.union([v.object({ cp: v.number() }), v.object({ mate: v.number() })]),
    }),
  ),
});

const errors = v.object({
  moves: v.number(),
  inaccuracies: v.number(),
  mistakes: v.number(),
  blunders: v.number(),
});

const peerRow = v.tuple([v.string(), v.string(), v.number(), v.number(), v.number(), maybeNumber]);

/** As much of a review as the lists and the deck need. */
const digest = v.object({
  engine: v.boolean(),
  ...sides(
    v.object({
      elo: v.number(),
      accuracy: maybeNumber,
      errors,
      by_stage: v.record(v.string(), errors),
      by_clock: v.nullable(v.record(v.string(), errors)),
      against_peers: v.nullable(v.array(peerRow)),
      cards: v.array(card),
    }),
  ),
});

const isReview = v.looseObject({
  ...sides(v.looseObject({ name: v.string(), played_like: v.looseObject({}) })),
  judge: v.looseObject({ name: v.string() }),
  lessons: v.array(v.number()),
  moves: v.array(v.looseObject({ ...step.entries, reasons: v.array(v.looseObject({})) })),
  positions: v.array(v.looseObject({ fen: v.string(), candidates: v.array(v.looseObject({})) })),
});

export const SCHEMAS = {
  games: v.object({
    id,
    ...sides(v.object({ name: v.string(), elo: maybeNumber })),
    event: v.string(),
    date: v.string(),
    /** When it was played and when it was added, in seconds since 1970. */
    time: maybeNumber,
    added: v.number(),
    time_control: v.string(),
    speed: v.string(),
    result: v.picklist(["1-0", "0-1", "1/2-1/2", "*"]),
    plies: v.number(),
    first_moves: v.string(),
    /** The user's side, if they played in it. */
    own: v.nullable(color),
    /** Those that the user gave. Null leaves a side to the file, or else to the estimate. */
    ratings: v.optional(v.object(sides(maybeNumber))),
    digest: v.optional(digest),
  }),
  /** By the game's id, as are the reviews. */
  texts: v.object({ id, pgn: v.string() }),
  reviews: v.object({ id, review: v.custom<Review>((review) => v.is(isReview, review)) }),
  /** By a card's position. Times are milliseconds since 1970. */
  schedules: v.object({
    id,
    answers: v.array(v.object({ time: v.number(), right: v.boolean() })),
    /** Null if it has been taken out of the deck. */
    due: maybeNumber,
  }),
  repertoires: v.object({ id, name: v.string(), color, pgn: v.string() }),
  accounts: v.object({
    id,
    site: v.picklist(["lichess", "chess.com"]),
    name: v.string(),
    /** All its games between these times have been fetched. Without an oldest, all before too. */
    newest: v.number(),
    oldest: maybeNumber,
  }),
  opponents: v.object({
    id,
    name: v.string(),
    elo: maybeNumber,
    games: v.number(),
    book: v.array(
      v.object({
        position: v.string(),
        moves: v.array(v.object({ uci: v.string(), weight: v.number() })),
      }),
    ),
  }),
};

export type Shelf = keyof typeof SCHEMAS;
export type Records = { [Name in Shelf]: v.InferOutput<(typeof SCHEMAS)[Name]> };

export const SHELVES = Object.keys(SCHEMAS) as Shelf[];

export type LibraryGame = Records["games"];
export type Ratings = NonNullable<LibraryGame["ratings"]>;
export type Digest = v.InferOutput<typeof digest>;
export type Card = v.InferOutput<typeof card>;
export type Account = Records["accounts"];

/** A record to put on its shelf, or without one, an id to take off. */
export type Change = {
  [Name in Shelf]: { shelf: Name; id: string; record?: Records[Name] };
}[Shelf];

export const put = <Name extends Shelf>(shelf: Name, record: Records[Name]) =>
  ({ shelf, id: record.id, record }) as Change;
