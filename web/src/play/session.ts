import { type Engine, messageOf, retryWhileUnavailable, pause } from "../engine/engine";
import type { Book, Color, Model, Position, Situation, Step } from "../engine/types";
import { heldTo, movesIn } from "../practice/book";
import { other, turnOf } from "../ui/format";
import { adaptTo, controlText, fullClocks, type Game, saveGame, winFor } from "./saved";

/** In seconds. The shortest lets the player's own move be seen first. */
const WAIT = { shortest: 0.25, untimed: 6, timed: 45 };

/**
 * One game in progress. Every change is saved at once. A clock runs only while its side can really
 * move, so neither a closed page nor an absent engine costs any time.
 */
export class Session {
  /** The game's moves, or null until the engine has read them. */
  steps: Step[] | null = null;
  /** Null from a move until the engine has said what may follow. */
  position: Position | null = null;
  /** In UCI, or as it was typed. */
  premove: string | null = null;
  notice = "";
  trouble = "";
  /** Whether the game has stopped on that trouble, and waits for retry(). */
  stalled = false;
  saved = true;

  /** When the running clock was last read. */
  private since: number | null = null;
  private turnControl = new AbortController();
  private readonly ticker = setInterval(() => this.tick(), 100);
  private ticks = 0;
  private closed = false;

  constructor(
    readonly game: Game,
    private readonly engine: Engine,
    /** The game's, unless the engine no longer has it. */
    private readonly model: Model | undefined,
    /** What Hunch plays for as long as it can. */
    private readonly book: Book,
    private readonly onChange: () => void,
  ) {
    this.beginTurn();
  }

  /** `save` is false if another page has taken the game over. */
  close(save: boolean): void {
    if (save) this.save();
    this.closed = true;
    this.since = null;
    clearInterval(this.ticker);
    this.turnControl.abort();
  }

  get over(): boolean {
    return this.game.result !== "*";
  }

  get turn(): Color {
    const first = turnOf(this.game.start);
    return this.game.moves.length % 2 ? other(first) : first;
  }

  /** The player's legal moves, if they can move now. */
  get legal(): Step[] | null {
    return !this.over && this.turn === this.game.color ? (this.position?.legal ?? null) : null;
  }

  get running(): Color | null {
    return this.since === null ? null : this.turn;
  }

  get canTakeBack(): boolean {
    return !this.over && this.game.moves.length - this.pliesToTakeBack >= this.game.given;
  }

  left(color: Color): number {
    const spent = this.since !== null && color === this.turn ? performance.now() - this.since : 0;
    return Math.max(0, this.game.left[color] - spent / 1000);
  }

  save(): void {
    if (this.closed) return;
    const left = { white: this.left("white"), black: this.left("black") };
    this.saved = saveGame({ ...this.game, left });
  }

  /** Plays a move in UCI now if it can, and else keeps it as a premove. */
  play(uci: string): void {
    if (this.over) return;
    const step = this.legal?.find((move) => move.uci === uci);
    if (step) this.commit(step);
    else this.setPremove(this.legal ? null : uci);
  }

  /** As play(), for a move in any notation. It fails with the reason if that is not legal. */
  async type(text: string): Promise<void> {
    if (this.over) return;
    if (!this.legal) return this.setPremove(text);
    const bare = text.replace(/[+#]$/, "");
    const plain = this.legal.find(
      ({ san, uci }) => uci === bare || san.replace(/[+#]$/, "") === bare,
    );
    if (plain) return this.commit(plain);

    // The engine reads any other way to write it. The clock waits for that, however long it takes.
    const { signal } = this.turnControl;
    const { start, moves } = this.game;
    this.stopClock();
    try {
      const line = { fen: start, moves: [...moves, text] };
      const after = await this.ask(() => this.engine.position(line), signal);
      const [step, more] = after.moves.slice(moves.length);
      if (!step || more) throw new Error("type one move, such as Nf3");
      this.commit(step);
    } catch (error) {
      if (signal.aborted) return;
      this.trouble = "";
      this.startClock();
      throw error;
    }
  }

  retry(): void {
    this.beginTurn();
    this.onChange();
  }

  setPremove(move: string | null): void {
    if (move === this.premove) return;
    this.premove = move;
    this.onChange();
  }

  setHumanTime(on: boolean): void {
    this.game.humanTime = on;
    this.changed();
  }

  takeBack(): void {
    if (!this.canTakeBack) return;
    const { game } = this;
    const length = game.moves.length - this.pliesToTakeBack;
    game.moves = game.moves.slice(0, length);
    game.clocks = game.clocks.slice(0, length);
    this.steps = this.steps?.slice(0, length) ?? null;
    const full = fullClocks(game.control);
    game.left[game.color] = game.clocks.at(-2) ?? full.white;
    game.left[other(game.color)] = game.clocks.at(-1) ?? full.white;
    game.drawOffered = false;
    this.premove = null;
    this.notice = "";
    this.beginTurn();
    this.changed();
  }

  resign(): void {
    this.finish(winFor(other(this.game.color)), "resignation");
  }

  async offerDraw(): Promise<void> {
    const asked = other(this.game.color);
    const { moves } = this.game;
    const agreed =
      this.game.drawOffered || (await this.engine.takesDraw({ ...this.situation(), asked }));
    if (moves !== this.game.moves || this.over) return;
    if (agreed) return this.finish("1/2-1/2", "agreement");
    this.notice = "Hunch declines the draw.";
    this.onChange();
  }

  declineDraw(): void {
    this.game.drawOffered = false;
    this.changed();
  }

  private get pliesToTakeBack(): number {
    return this.turn === this.game.color ? 2 : 1;
  }

  /** As on Lichess, the clocks start once both sides have moved. */
  private get timed(): boolean {
    return this.game.control !== null && this.game.moves.length >= this.game.given + 2;
  }

  private situation(): Situation & { model: string } {
    const { start, moves, model, elo, control } = this.game;
    return {
      fen: start,
      moves,
      model,
      elo: elo ?? undefined,
      ...(control && {
        time_control: controlText(control),
        clock: this.left(this.turn),
        opponent_clock: this.left(other(this.turn)),
      }),
    };
  }

  private changed(): void {
    this.save();
    this.onChange();
  }

  private tick(): void {
    if (this.since === null) return;
    if (this.turn === this.game.color && this.left(this.turn) === 0) this.flag();
    else if (++this.ticks % 10 === 0) this.save();
  }

  private flag(): void {
    const result = this.position?.result_of_flag ?? winFor(other(this.turn));
    this.finish(result, result === "1/2-1/2" ? "timeout against insufficient material" : "timeout");
  }

  private startClock(): void {
    if (this.timed) this.since ??= performance.now();
    this.onChange();
  }

  private stopClock(): void {
    this.game.left[this.turn] = this.left(this.turn);
    this.since = null;
  }

  private commit(step: Step): void {
    const { game, turn } = this;
    this.stopClock();
    if (game.control && this.timed) {
      if (game.left[turn] === 0) return this.flag();
      game.left[turn] += game.control.increment;
    }
    game.clocks = [...game.clocks, game.control && Math.round(game.left[turn] * 100) / 100];
    game.moves = [...game.moves, step.uci];
    this.steps = [...(this.steps ?? []), step];
    if (turn === game.color) game.drawOffered = false;
    this.notice = "";
    this.beginTurn();
    this.changed();
  }

  private finish(result: Game["result"], reason: string): void {
    if (this.over || this.closed) return;
    this.stopClock();
    this.turnControl.abort();
    Object.assign(this.game, { result, reason, drawOffered: false });
    this.premove = null;
    this.notice = this.trouble = "";
    if (this.game.adapts && this.game.moves.length >= 2) adaptTo(this.game, this.model);
    this.changed();
  }

  private beginTurn(): void {
    this.turnControl.abort();
    this.turnControl = new AbortController();
    this.position = null;
    this.since = null;
    this.trouble = "";
    this.stalled = false;
    const { signal } = this.turnControl;
    this.runTurn(signal).catch((error: unknown) => {
      if (signal.aborted) return;
      this.trouble = messageOf(error);
      this.stalled = true;
      this.onChange();
    });
  }

  private async ask<T>(question: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const answer = await retryWhileUnavailable(question, signal, (reason) => {
      this.trouble = `${messageOf(reason)} The game is saved, and the clocks are stopped.`;
      this.onChange();
    });
    this.trouble = "";
    return answer;
  }

  private async runTurn(signal: AbortSignal): Promise<void> {
    const { start: fen, moves, color } = this.game;
    const position = await this.ask(() => this.engine.position({ fen, moves }), signal);
    this.position = position;
    this.steps = position.moves;
    if (position.outcome) this.finish(position.outcome.result, position.outcome.reason);
    this.onChange();
    if (this.over) return;
    if (this.turn !== color) return this.reply(position, signal);

    const { premove } = this;
    this.premove = null;
    // A premove takes no time, and one that has become illegal is dropped.
    if (premove && /^([a-h][1-8]){2}[qrbn]?$/.test(premove)) this.play(premove);
    else if (premove)
      await this.type(premove).catch((error: unknown) => (this.notice = messageOf(error)));
    if (!signal.aborted) this.startClock();
  }

  private async reply(position: Position, signal: AbortSignal): Promise<void> {
    const { game, turn } = this;
    const prepared = movesIn(this.book, position.fen);
    const request = {
      ...this.situation(),
      last_draw_offer: game.lastDrawOffer,
      // Only a clock that runs as a person's does can run out as one does.
      loses_on_time: game.humanTime,
      ...heldTo(prepared),
    };
    const choice = await this.ask(() => this.engine.move(request), signal);
    const step = position.legal.find(({ uci }) => uci === choice.move.uci);
    if (!step) throw new Error(`the engine chose the illegal move ${choice.move.uci}`);

    const left = game.left[turn];
    const shortest = game.control ? Math.min(WAIT.shortest, left / 50) : WAIT.shortest;
    const thought = Math.min(choice.wait_seconds, game.control ? WAIT.timed : WAIT.untimed);
    const wait = () => Math.max(shortest, game.humanTime ? thought : 0);
    const began = performance.now();
    const waited = () => (performance.now() - began) / 1000;
    if (this.timed) this.since = began;
    this.onChange();
    while (waited() < wait()) await pause(Math.min(0.25, wait() - waited()), signal);
    // A hidden page's timers come late, which is not Hunch's thinking.
    if (this.timed) game.left[turn] = left - Math.min(waited(), Math.max(shortest, thought));
    if (choice.runs_out_of_time && game.humanTime) game.left[turn] = 0;
    this.since = null;

    // A won position is chosen to practise winning it.
    if (choice.resigns && !game.from && prepared.length === 0)
      return this.finish(winFor(game.color), "resignation");
    if (choice.offers_draw)
      Object.assign(game, { drawOffered: true, lastDrawOffer: game.moves.length });
    this.commit(step);
  }
}
