import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf, retryWhileUnavailable } from "../engine/engine";
import type { Errors, GameList, ListedGame, Review, ReviewedSide } from "../engine/types";
import { useHunch } from "../ui/context";
import { COLORS, count, GLYPHS, percent, resultName } from "../ui/format";
import { reviewOnce } from "./kept";
import { errorKinds } from "./Players";
import { ReviewProgress } from "./ReviewProgress";
import { requestFor, sideOf, useChoice } from "./source";
import { JudgeNote } from "./Study";

const STAGES = { opening: "Opening", middlegame: "Middlegame", endgame: "Endgame" };
const CLOCKS = {
  over_half: "Over half left",
  over_quarter: "Half to a quarter",
  over_tenth: "A quarter to a tenth",
  under_tenth: "Under a tenth",
};

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

interface TableProps {
  heading: string;
  labels: Record<string, string>;
  tallies: Record<string, Errors>[];
  firm: boolean;
}

function ErrorTable({ heading, labels, tallies, firm }: TableProps) {
  if (tallies.length === 0) return null;
  const rows = Object.entries(labels).map(([key, label]) => {
    const total = (kind: keyof Errors) => sum(tallies.map((tally) => tally[key]?.[kind] ?? 0));
    const rate = (total("mistakes") + total("blunders")) / (total("moves") || 1);
    return { label, total, rate };
  });
  const kinds = errorKinds(firm);
  const highest = Math.max(...rows.map(({ rate }) => rate), 0.01);
  return (
    <table class="errors">
      <thead>
        <tr>
          <th>{heading}</th>
          <th>Moves</th>
          {kinds.map(([judgement, key, title]) => (
            <th key={key} class={judgement} title={title}>
              {GLYPHS[judgement]}
            </th>
          ))}
          <th>{firm ? "Mistake or worse" : "Share"}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, total, rate }) => (
          <tr key={label}>
            <th>{label}</th>
            <td>{total("moves")}</td>
            {kinds.map(([, key]) => (
              <td key={key}>{total(key)}</td>
            ))}
            <td class="share" style={{ "--share": rate / highest, "--key": "var(--blunder)" }}>
              {total("moves") > 0 ? percent(rate) : "–"}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Reviews the games in turn, and adds them up as they come. */
export function Summary({ list, children }: { list: GameList; children: ComponentChildren }) {
  const hunch = useHunch();
  const [done, setDone] = useState<{ game: ListedGame; review: Review }[]>([]);
  const [trouble, setTrouble] = useState("");
  const [player, setPlayer] = useChoice("player", list.player);
  const [stopped, setStopped] = useState(false);

  useEffect(() => {
    if (stopped) return undefined;
    const control = new AbortController();
    const { signal } = control;
    const complain = (error: unknown) => {
      if (!signal.aborted) setTrouble(messageOf(error));
    };
    const reviewAll = async () => {
      for (const [index, game] of list.games.entries()) {
        const review = await retryWhileUnavailable(
          () => reviewOnce(hunch, requestFor(game), signal),
          signal,
          complain,
        );
        setTrouble("");
        setDone((old) => (index < old.length ? old : [...old, { game, review }]));
      }
    };
    reviewAll().catch(complain);
    return () => control.abort();
  }, [hunch, list, stopped]);

  const names = [...new Set(list.games.flatMap(({ white, black }) => [white.name, black.name]))];
  const rows = done.flatMap(({ game, review }) => {
    const sides: ReviewedSide[] = COLORS.filter(
      (color) => player === null || color === sideOf(game, player),
    )
      .map((color) => review[color])
      .filter(({ errors }) => errors.moves > 0);
    return sides.length > 0 ? [{ game, sides }] : [];
  });
  const sides = rows.flatMap((row) => row.sides);
  const mean = (value: (side: ReviewedSide) => number) => sum(sides.map(value)) / sides.length;
  /** Without an engine there is no accuracy, and no mark but a blunder. */
  const firm = sides.every(({ accuracy }) => accuracy !== null);
  const finished = done.length === list.games.length;

  return (
    <div class="card stack roomy narrow" aria-busy={!finished}>
      <div class="spread">
        <h1>Over {count(rows.length, "game")}</h1>
        <a href="#/review/games">All games</a>
      </div>
      {children}
      <label>
        Whose moves
        <select
          value={player ?? ""}
          onChange={(event) => setPlayer(event.currentTarget.value || null)}
        >
          <option value="">All players</option>
          {names.toSorted().map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </label>
      {!finished && (
        <ReviewProgress
          label={`Reviewing game ${done.length + 1} of ${list.games.length}…`}
          share={done.length / list.games.length}
          stopped={stopped}
          onStop={setStopped}
        />
      )}
      {trouble && <p role="alert">{trouble}</p>}
      {sides.length > 0 && (
        <p>
          {firm ? (
            <>
              Mean accuracy is <strong>{percent(mean(({ accuracy }) => accuracy ?? 0))}</strong>,
              with
            </>
          ) : (
            "There are"
          )}{" "}
          <strong>{mean(({ errors }) => errors.blunders).toFixed(1)}</strong> {!firm && "plain "}
          blunders a game.
        </p>
      )}
      <ErrorTable
        heading="By stage"
        labels={STAGES}
        firm={firm}
        tallies={sides.map(({ by_stage }) => by_stage)}
      />
      <ErrorTable
        heading="By clock"
        labels={CLOCKS}
        firm={firm}
        tallies={sides.flatMap(({ by_clock }) => (by_clock ? [by_clock] : []))}
      />
      <JudgeNote
        judge={
          done.find(({ review }) => review.judge.caveat)?.review.judge ??
          done[0]?.review.judge ??
          hunch.catalogue.judge
        }
      />
      <ul class="entries">
        {rows.map(({ game, sides: own }) => (
          <li key={game.game}>
            <a href={`#/review/${game.game}`}>
              {game.white.name} – {game.black.name}
              <span class="muted">
                {firm &&
                  `Accuracy ${own.map(({ accuracy }) => percent(accuracy ?? 0)).join(" and ")} · `}
                {count(sum(own.map(({ errors }) => errors.blunders)), "blunder")}
              </span>
            </a>
            <strong>{resultName(game.result)}</strong>
          </li>
        ))}
      </ul>
    </div>
  );
}
