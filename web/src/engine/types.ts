// What the engine takes and gives, as src/server/openapi.json describes it.

export type Color = "white" | "black";
export type Result = "1-0" | "0-1" | "1/2-1/2" | "*";
export type Judgement = "inaccuracy" | "mistake" | "blunder";

/** Moves are in SAN or UCI. */
export interface Line {
  fen?: string;
  moves: string[];
}

/** From the side to move. Times are seconds. */
export interface Situation extends Line {
  elo?: number;
  opponent_elo?: number;
  time_control?: string;
  clock?: number;
  opponent_clock?: number;
}

/** A move, with the position after it and the square of a king that it checks. */
export interface Step {
  uci: string;
  san: string;
  fen: string;
  check: string | null;
}

export interface Position {
  start: string;
  fen: string;
  moves: Step[];
  legal: Step[];
  outcome: { result: Result; reason: string } | null;
  result_of_flag: Result;
}

export interface Question extends Partial<Situation> {
  model?: string;
  /** Only this many moves. */
  top?: number;
  embedding?: boolean;
}

export interface PredictedMove {
  uci: string;
  san: string;
  /** That a person plays it; for `strong`, a softmax of its ranking. */
  p: number;
  /** That Hunch does. */
  p_play: number;
  /** The median. */
  think_seconds: number | null;
  /** The chance to win after it. */
  value?: number;
}

export interface Prediction {
  /** If it was asked for. */
  embedding?: number[];
  fen: string;
  /** Every legal move, likeliest first. */
  moves: PredictedMove[];
  wdl: { win: number; draw: number; loss: number } | null;
  model: string;
}

export interface Choice {
  move: PredictedMove;
  wait_seconds: number;
  runs_out_of_time: boolean;
  resigns: boolean;
  offers_draw: boolean;
}

export interface MoveRequest extends Situation {
  model?: string;
  last_draw_offer?: number;
  loses_on_time?: boolean;
  /** The move is one of these, drawn by their `weights` if there are any. */
  searchmoves?: string[];
  weights?: number[];
}

export interface Model {
  name: string;
  hash: string;
  takes_rating: boolean;
  vouched_ratings: [number, number] | null;
}

export interface Judge {
  name: string;
  engine: boolean;
  /** Null if the scores are an engine's. */
  caveat: string | null;
  cure: string | null;
}

export interface Catalogue {
  models: Model[];
  default: string;
  judge: Judge;
  rating_guide: {
    lichess_blitz: number;
    chess_com_blitz: number;
    lichess_rapid: number;
    chess_com_rapid: number;
    fide: number | null;
  }[];
}

export interface ListedGame extends Record<Color, { name: string; elo: number | null }> {
  game: number;
  /** The same for every export of the game. */
  id: string;
  event: string;
  date: string;
  /** When it began, in seconds since 1970. */
  time: number | null;
  time_control: string;
  speed: string;
  /** In UCI, with spaces between. */
  first_moves: string;
  result: Result;
  plies: number;
  pgn: string;
}

export interface GameList {
  games: ListedGame[];
  skipped: { game: number; line: number; detail: string }[];
  player: string | null;
  more: boolean;
}

/** From White's side. */
export type Evaluation = { cp: number } | { mate: number };

export interface Candidate {
  uci: string;
  san: string;
  p: number;
  eval: Evaluation;
  /** The mover's winning chances after it. */
  chance: number;
  by_rating: number[];
}

/** `eval`, `objective` and `practical` are from White's side. */
export interface Insight {
  fen: string;
  elo: number;
  eval: Evaluation;
  objective: number;
  practical: number | null;
  best_line: Step[];
  findable: string | null;
  /** The best comes first. */
  candidates: Candidate[];
}

export interface Verdict extends Step {
  number: number;
  color: Color;
  p: number;
  p_stronger: number;
  loss: number;
  judgement: Judgement | null;
  /** Whether it is about as good as the best. */
  sound: boolean;
  reasons: { kind: string; text: string }[];
  punishment: Step[];
}

export interface Opening {
  eco: string;
  name: string;
  /** The last position that is in the book comes after this many moves. */
  book_plies: number;
}

export interface TimeUse {
  spent: number;
  /** These three are null in a game with neither a time control nor clocks. */
  expected: number | null;
  low: number | null;
  high: number | null;
  advice: "rushed" | "slow" | "short_of_time" | null;
}

export interface ReviewedMove extends Verdict {
  clock: number | null;
  time: TimeUse | null;
}

export interface Errors {
  moves: number;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
}

export interface ReviewedSide {
  name: string;
  elo: number;
  elo_source: "file" | "given" | "estimated" | "chess.com";
  file_elo: number | null;
  played_like: { elo: number; low: number; high: number };
  accuracy: number | null;
  errors: Errors;
  by_stage: Record<string, Errors>;
  by_clock: Record<string, Errors> | null;
  /** Null without an engine. */
  against_peers: PeerRow[] | null;
}

/** `moves[i]` leads from `positions[i]` to the next. */
export interface Review extends Record<Color, ReviewedSide> {
  result: Result;
  time_control: string | null;
  opening: Opening | null;
  judge: Judge;
  scores_from_file: boolean;
  warnings?: string[];
  /** From 0 to 1, and only while it is unfinished. */
  progress?: number;
  model: string;
  ratings: number[];
  lessons: number[];
  moves: ReviewedMove[];
  positions: Insight[];
}

export interface ReviewRequest {
  pgn: string;
  white_elo?: number;
  black_elo?: number;
  judge?: "auto" | "model";
}

export interface ExploreRequest extends Situation {
  /** Scores to keep, of moves in the position before the last, with the best first. */
  known?: Pick<Candidate, "uci" | "eval">[];
}

export interface Exploration {
  position: Insight;
  last_move: Verdict | null;
  previous: Insight | null;
  opening: Opening | null;
  judge: Judge;
  ratings: number[];
}

export interface Scoresheet extends Line {
  clocks: (number | null)[];
  tags: Record<string, string>;
  result: Result;
}

export type PeerRow = [
  by: string,
  name: string,
  moves: number,
  errors: number,
  expected: number,
  first_error: number | null,
];

export interface Insights {
  games: number;
  enough: boolean;
  note: string;
  findings: { more: boolean; text: string; games: { index: number; ply: number | null }[] }[];
  groups: {
    by: "all" | "stage" | "clock" | "kind" | "opening";
    name: string;
    label: string;
    errors: number;
    expected: number;
    differs: boolean;
  }[];
}

export interface Trap extends Step {
  goes_wrong: number;
  errors: (Step & { p: number; judgement: Judgement; why: string })[];
}

export interface Traps {
  /** The opponent's. */
  elo: number;
  moves: Trap[];
  judge: Judge;
}

export interface BookMove {
  uci: string;
  weight: number;
  comment?: string;
}

/** `position` is the first four fields of a FEN. */
export type Book = { position: string; moves: BookMove[] }[];

export interface Opponent {
  name: string;
  elo: number | null;
  games: number;
  book: Book;
}

export interface RepertoireRequest {
  pgn: string;
  color?: Color;
  elo?: number;
  /** The moves of each of the player's games with that colour. */
  games?: string[];
}

/** Moves in UCI, and as they are read. */
export interface Way {
  moves: string[];
  text: string;
}

export interface Departure extends Way {
  by: "player" | "opponent" | "end";
  prepared: string[];
  /** By their places in the request. */
  games: number[];
}

export interface Repertoire {
  name: string;
  color: Color;
  start: string;
  positions: number;
  unreached: number;
  skipped: { line: number; detail: string }[];
  gaps: (Way & { chance: number })[];
  book: Book;
  departures: Departure[];
}

export type Site = "lichess" | "chess.com";

export interface ArchiveRequest {
  site: Site;
  name: string;
  since?: number;
  until?: number;
  month?: string;
}
