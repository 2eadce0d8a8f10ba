import { useState } from "preact/hooks";
import { Diagram } from "../board/Diagram";
import { Choice } from "../ui/Choice";
import { useHunch } from "../ui/context";
import { capital, positionOf } from "../ui/format";
import { go, useAction, useAnswer, useSettled } from "../ui/hooks";
import { type Opponent, OpponentField } from "./OpponentField";
import { Tally } from "./PlayFromHere";
import { RatingField } from "./RatingField";
import {
  createGame,
  isWhole,
  opponentRating,
  opponentRatings,
  type Settings,
  useSettings,
  withinRatings,
} from "./saved";
import { TimeControlField } from "./TimeControlField";

/** What a link from a position sets, for this game only. */
function termsIn(link: URLSearchParams): Partial<Settings> {
  const elo = Number.parseInt(link.get("elo") ?? "");
  return {
    ...(link.has("side") && { color: link.get("side") === "black" ? "black" : "white" }),
    ...(elo && { elo: withinRatings(elo) }),
  };
}

/** `query` may hold a position, as setUpLink() writes it. */
export function NewGame({ query }: { query: string }) {
  const { engine, catalogue } = useHunch();
  const link = new URLSearchParams(query);
  const [usual, changeUsual] = useSettings(catalogue.default);
  /** These stand in for the usual settings, and leave them as they are. */
  const [once, setOnce] = useState(termsIn(link));
  const settings = { ...usual, ...once };
  const [fen, setFen] = useState(link.get("fen") ?? "");
  const [moves, setMoves] = useState(link.get("moves") ?? "");
  const [opponent, setOpponent] = useState<Opponent>();
  const { run, busy, trouble } = useAction(`${fen} ${moves}`);
  const readPosition = () => engine.position({ fen: fen.trim() || undefined, moves: [moves] });
  const preview = useAnswer(useSettled((fen + moves).trim() || null), readPosition).answer;
  const model = catalogue.models.find(({ name }) => name === settings.model) ?? catalogue.models[0];
  if (!model) return null;
  const rating = opponentRating(model, settings.elo);

  const change = (part: Partial<Settings>) =>
    Object.keys(part).some((key) => key in once)
      ? setOnce({ ...once, ...part })
      : changeUsual(part);
  const chooseOpponent = (chosen: Opponent | undefined) => {
    const { elo: _elo, ...rest } = once;
    setOpponent(chosen);
    setOnce(chosen ? { ...rest, elo: withinRatings(chosen.elo ?? settings.elo) } : termsIn(link));
  };
  const mayAdapt = !("elo" in once);
  const start = async () => {
    const position = await readPosition();
    if (position.outcome)
      throw new Error(`that game is already over, by ${position.outcome.reason}`);
    const drawn = Math.random() < 0.5 ? "white" : "black";
    const whole = isWhole({ start: position.start, given: position.moves.length });
    const game = createGame({
      color: settings.color === "random" ? drawn : settings.color,
      model: model.name,
      elo: model.takes_rating ? rating : null,
      control: settings.control,
      humanTime: settings.humanTime,
      adapts: settings.adaptive && model.takes_rating && whole && mayAdapt,
      start: position.start,
      moves: position.moves.map(({ uci }) => uci),
      from: whole ? undefined : positionOf(position.fen),
      opponent: opponent && { id: opponent.id, name: opponent.name },
    });
    go(`play/${game.id}`);
  };
  const toggle = (key: "humanTime" | "adaptive", label: string) => (
    <label class="check">
      <input
        type="checkbox"
        checked={settings[key]}
        onChange={({ currentTarget }) => change({ [key]: currentTarget.checked })}
      />
      {label}
    </label>
  );
  const bottom = settings.color === "black" ? "black" : "white";
  const diagram = preview && (
    <>
      <Diagram fen={preview.fen} bottom={bottom} last={preview.moves.at(-1)} />
      <Tally from={positionOf(preview.fen)} color={bottom} />
    </>
  );

  return (
    <form
      class="card stack roomy"
      onSubmit={(event) => {
        event.preventDefault();
        run(start);
      }}
    >
      <h1>{link.has("fen") ? "Play from here" : "Play Hunch"}</h1>
      {link.has("fen") && diagram}
      <div>
        <Choice
          label="Model"
          options={catalogue.models.map(({ name }) => [name, capital(name)] as const)}
          value={model.name}
          onChange={(name) => change({ model: name })}
        />
        <p class="muted">
          {model.takes_rating
            ? "Plays like a person of the rating you choose"
            : "Plays as well as it can"}
          , without search. Version <code>{model.hash}</code>
        </p>
      </div>
      {model.takes_rating && (
        <RatingField
          label="Opponent’s Lichess rating"
          model={model}
          range={opponentRatings(model)}
          value={rating}
          onChange={(elo) => change(mayAdapt ? { elo, adapted: 0 } : { elo })}
        />
      )}
      <TimeControlField value={settings.control} onChange={(control) => change({ control })} />
      <Choice
        label="Your colour"
        options={[
          ["white", "White"],
          ["random", "Random"],
          ["black", "Black"],
        ]}
        value={settings.color}
        onChange={(color) => change({ color })}
      />
      {model.takes_rating && (
        <div>
          {toggle("humanTime", "Hunch takes a person’s time")}
          {mayAdapt && toggle("adaptive", "Adjust the rating to my results")}
        </div>
      )}
      <OpponentField
        value={opponent}
        onChange={chooseOpponent}
        onModel={(name) => change({ model: name })}
      />
      <details>
        <summary>Start from a position</summary>
        <div class="stack">
          <label>
            FEN
            <input
              value={fen}
              spellcheck={false}
              placeholder="The usual start"
              onInput={(event) => setFen(event.currentTarget.value)}
            />
          </label>
          <label>
            Moves
            <input
              value={moves}
              spellcheck={false}
              placeholder="1. e4 e5 2. f4"
              onInput={(event) => setMoves(event.currentTarget.value)}
            />
          </label>
          {!link.has("fen") && diagram}
        </div>
      </details>
      {trouble && <p role="alert">{trouble}</p>}
      <button class="primary large" disabled={busy}>
        Start the game
      </button>
    </form>
  );
}
