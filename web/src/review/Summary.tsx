import { useEffect, useState } from "preact/hooks";
import { messageOf, retryWhileUnavailable } from "../engine/engine";
import type { Errors, GameList, ListedGame, Review, ReviewedSide } from "../engine/types";
import { useHunch } from "../ui/context";
import { COLORS, count, percent, resultName } from "../ui/format";
import { loadRatings, requestFor, reviewOnce, sideOf } from "./source";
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
}

function ErrorTable({ heading, labels, tallies }: TableProps) {
  if (tallies.length === 0) return null;
  const rows = Object.entries(labels).map(([key, label]) => {
    const total = (kind: keyof Errors) => sum(tallies.map((tally) => tally[key]?.[kind] ?? 0));
    const rate = (total("mistakes") + total("blunders")) / (total("moves") || 1);
    return { label, total, rate };
  });
  const highest = Math.max(...rows.map(({ rate }) => rate), 0.01);
  return (
    <table class="errors">
      <thead>
        <tr>
          <th>{heading}</th>
          <th>Moves</th>
          <th class="inaccuracy" title="Inaccuracies">
            ?!
          </th>
          <th class="mistake" title="Mistakes">
            ?
          </th>
          <th class="blunder" title="Blunders">
            ??
          </th>
          <th>Mistake or worse</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, total, rate }) => (
          <tr key={label}>
            <th>{label}</th>
            <td>{total("moves")}</td>
            <td>{total("inaccuracies")}</td>
            <td>{total("mistakes")}</td>
            <td>{total("blunders")}</td>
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
export function Summary({ list }: { list: GameList }) {
  const { engine, catalogue } = useHunch();
  const [done, setDone] = useState<{ game: ListedGame; review: Review }[]>([]);
  const [trouble, setTrouble] = useState("");
  const [player, setPlayer] = useState(list.player);

  useEffect(() => {
    const control = new AbortController();
    const { signal } = control;
    const complain = (error: unknown) => setTrouble(messageOf(error));
    const reviewAll = async () => {
      for (const game of list.games) {
        const request = requestFor(game, loadRatings(game));
        const review = await retryWhileUnavailable(
          () => reviewOnce(engine, request, signal),
          signal,
          complain,
        );
        setTrouble("");
        setDone((old) => [...old, { game, review }]);
      }
    };
    reviewAll().catch(complain);
    return () => control.abort();
  }, [engine, list]);

  const names = [...new Set(list.games.flatMap(({ white, black }) => [white.name, black.name]))];
  const rows = done.flatMap(({ game, review }) => {
    const sides: ReviewedSide[] = COLORS.filter(
      (color) => player === null || color === sideOf(game, player),
    )
      .map((color) => review[color])
      .filter(({ accuracy }) => accuracy !== null);
    return sides.length > 0 ? [{ game, sides }] : [];
  });
  const sides = rows.flatMap((row) => row.sides);
  const mean = (value: (side: ReviewedSide) => number) => sum(sides.map(value)) / sides.length;
  const finished = done.length === list.games.length;

  return (
    <div class="card stack roomy narrow" aria-busy={!finished}>
      <div class="spread">
        <h1>Over {count(rows.length, "game")}</h1>
        <a href="#/review/games">All games</a>
      </div>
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
        <label class="muted">
          Reviewing game {done.length + 1} of {list.games.length}…
          <progress value={done.length} max={list.games.length} />
        </label>
      )}
      {trouble && <p role="alert">{trouble}</p>}
      {sides.length > 0 && (
        <p>
          Mean accuracy is <strong>{percent(mean(({ accuracy }) => accuracy ?? 0))}</strong>, with{" "}
          <strong>{mean(({ errors }) => errors.blunders).toFixed(1)}</strong> blunders a game.
        </p>
      )}
      <ErrorTable
        heading="By stage"
        labels={STAGES}
        tallies={sides.map(({ by_stage }) => by_stage)}
      />
      <ErrorTable
        heading="By clock"
        labels={CLOCKS}
        tallies={sides.flatMap(({ by_clock }) => (by_clock ? [by_clock] : []))}
      />
      <JudgeNote judge={catalogue.judge} />
      <ul class="entries">
        {rows.map(({ game, sides: own }) => (
          <li key={game.game}>
            <a href={`#/review/${game.game}`}>
              {game.white.name} – {game.black.name}
              <span class="muted">
                Accuracy {own.map(({ accuracy }) => percent(accuracy ?? 0)).join(" and ")} ·{" "}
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
