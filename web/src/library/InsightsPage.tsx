import { useState } from "preact/hooks";
import type { Errors, Insights } from "../engine/types";
import { useHunch, useLibrary } from "../ui/context";
import { count, percent } from "../ui/format";
import { useAnswer } from "../ui/hooks";
import { BackgroundProgress } from "./Background";
import { chosen, studied, useGameChoice } from "./choice";
import { Filters } from "./Filters";
import { GameEntry } from "./GameEntry";
import type { LibraryGame } from "./records";
import { Whose } from "./Whose";

const HEADINGS = {
  stage: "By stage",
  clock: "By clock",
  kind: "By kind",
  opening: "By opening",
};
const MOST_ROWS = 8;

const STAGES = { opening: "Opening", middlegame: "Middlegame", endgame: "Endgame" };
const CLOCKS = {
  over_half: "Over half left",
  over_quarter: "Half to a quarter",
  over_tenth: "A quarter to a tenth",
  under_tenth: "Under a tenth",
};

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function PeerTable({ heading, groups }: { heading: string; groups: Insights["groups"] }) {
  if (groups.length === 0) return null;
  const highest = Math.max(...groups.flatMap(({ errors, expected }) => [errors, expected]), 1);
  return (
    <table class="errors">
      <thead>
        <tr>
          <th>{heading}</th>
          <th>You</th>
          <th>Peers</th>
          <td aria-hidden="true" class="bars" />
        </tr>
      </thead>
      <tbody>
        {groups.map(({ name, label, errors, expected, differs }) => (
          <tr key={name} class={differs ? (errors > expected ? "lost" : "won") : undefined}>
            <th>{label}</th>
            <td>{errors}</td>
            <td>{expected.toFixed(expected < 10 ? 1 : 0)}</td>
            <td
              class="bars"
              aria-hidden="true"
              style={{ "--own-share": errors / highest, "--share": expected / highest }}
            />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function AgainstPeers({ games }: { games: LibraryGame[] }) {
  const { engine } = useHunch();
  // The last answer stays on the screen while the next game is added.
  const [shown, setShown] = useState<{ games: LibraryGame[]; insights: Insights }>();
  const key = JSON.stringify(games.map(({ id, own }) => [id, own]));
  const { trouble } = useAnswer(key, async (signal) => {
    const rows = games.map(({ own, digest }) => (own && digest?.[own].against_peers) || []);
    const insights = await engine.insights(rows);
    if (!signal.aborted) setShown({ games, insights });
  });
  if (trouble) return <p role="alert">{trouble}</p>;
  if (!shown) return null;
  const { note, findings, groups } = shown.insights;
  return (
    <>
      <h2>Against players of your rating</h2>
      <p>{note}</p>
      {findings.map((finding) => (
        <details key={finding.text} class={`finding ${finding.more ? "lost" : "won"}`}>
          <summary>{finding.text}</summary>
          <ul class="entries">
            {finding.games.map(({ index, ply }) => {
              const game = shown.games[index];
              return game && <GameEntry key={game.id} game={game} ply={ply} />;
            })}
          </ul>
        </details>
      ))}
      <p class="muted">
        Your mistakes and blunders, beside those that players of your rating would make in the same
        positions. A row that is not coloured may differ by chance alone.
      </p>
      {Object.entries(HEADINGS).map(([by, heading]) => (
        <PeerTable
          key={by}
          heading={heading}
          groups={groups
            .filter((group) => (group.by === "all" ? "stage" : group.by) === by)
            .slice(0, MOST_ROWS)}
        />
      ))}
    </>
  );
}

interface BlunderProps {
  heading: string;
  labels: Record<string, string>;
  tallies: Record<string, Errors>[];
}

function BlunderTable({ heading, labels, tallies }: BlunderProps) {
  if (tallies.length === 0) return null;
  return (
    <table class="errors">
      <thead>
        <tr>
          <th>{heading}</th>
          <th>Moves</th>
          <th>Blunders</th>
        </tr>
      </thead>
      <tbody>
        {Object.entries(labels).map(([key, label]) => (
          <tr key={key}>
            <th>{label}</th>
            <td>{sum(tallies.map((tally) => tally[key]?.moves ?? 0))}</td>
            <td>{sum(tallies.map((tally) => tally[key]?.blunders ?? 0))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function InsightsPage() {
  const { catalogue } = useHunch();
  const library = useLibrary();
  const [choice] = useGameChoice();
  const wanted = studied(library.newestFirst, choice);
  const others = chosen(library.newestFirst, choice);
  const sides = wanted.flatMap(({ own, digest }) => (own && digest ? digest[own] : []));
  const compared = wanted.filter(({ own, digest }) => own && digest?.[own].against_peers);
  const accuracies = sides.flatMap(({ accuracy }) => accuracy ?? []);
  const firm = accuracies.length === sides.length;
  const blunders = sum(sides.map(({ errors }) => errors.blunders)) / sides.length;
  return (
    <div class="card stack roomy narrow" aria-busy={sides.length < wanted.length}>
      <div class="spread">
        <h1>Over {count(sides.length, "game")}</h1>
        <a href="#/review">My games</a>
      </div>
      <Filters />
      <BackgroundProgress />
      {wanted.length === 0 && <p>There are no games here that are known to be yours.</p>}
      {wanted.length === 0 && others.length > 0 && <Whose ids={others.map(({ id }) => id)} />}
      {sides.length > 0 && (
        <p>
          {firm && (
            <>
              Your mean accuracy is <strong>{percent(sum(accuracies) / sides.length)}</strong>.{" "}
            </>
          )}
          You make <strong>{blunders.toFixed(1)}</strong> {!firm && "plain "}blunders a game.
        </p>
      )}
      {compared.length > 0 ? (
        <AgainstPeers games={compared} />
      ) : (
        <>
          <BlunderTable
            heading="By stage"
            labels={STAGES}
            tallies={sides.map(({ by_stage }) => by_stage)}
          />
          <BlunderTable
            heading="By clock"
            labels={CLOCKS}
            tallies={sides.flatMap(({ by_clock }) => (by_clock ? [by_clock] : []))}
          />
          {sides.length > 0 && (
            <p class="caution">
              It takes Stockfish to compare you with players of your rating. {catalogue.judge.cure}
            </p>
          )}
        </>
      )}
    </div>
  );
}
