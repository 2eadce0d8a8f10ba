import { useState } from "preact/hooks";
import type { Departure, Way } from "../engine/types";
import { GameEntry } from "../library/GameEntry";
import { type LibraryGame, put, type Records } from "../library/records";
import { RatingField } from "../play/RatingField";
import { Choice } from "../ui/Choice";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch, useLibrary } from "../ui/context";
import { download, pgnFile } from "../ui/files";
import { count, shareOfPlayers } from "../ui/format";
import { go, useSettled } from "../ui/hooks";
import { useOwnRating, useSurvey } from "./survey";

const SHOWN_AT_FIRST = 10;

function Left({ departure, games }: { departure: Departure; games: LibraryGame[] }) {
  const { text, by, prepared, moves } = departure;
  const how = {
    player: `You had prepared ${prepared.join(" or ")}`,
    opponent: "You have no answer to this",
    end: "Your line had ended",
  }[by];
  return (
    <details class="departure">
      <summary>
        <span class={by === "player" ? "lost" : undefined}>{text}</span>
        <span class="muted">
          {how} · {count(departure.games.length, "game")}
        </span>
      </summary>
      <ul class="entries">
        {departure.games.slice(0, 20).map((index) => {
          const game = games[index];
          return game && <GameEntry key={game.id} game={game} ply={moves.length - 1} />;
        })}
      </ul>
    </details>
  );
}

export function RepertoirePage({ repertoire }: { repertoire: Records["repertoires"] }) {
  const { catalogue } = useHunch();
  const library = useLibrary();
  const { id, name, color, pgn } = repertoire;
  const [slider, setSlider] = useState(useOwnRating());
  const elo = useSettled(slider);
  const { answer, trouble } = useSurvey(repertoire, elo, true);
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  const model = catalogue.models.find(({ takes_rating }) => takes_rating);
  const explore = ({ moves }: Way) =>
    `#/explore?${new URLSearchParams({ fen: answer?.start ?? "", moves: moves.join(" "), elo: String(elo), side: color })}`;

  return (
    <div class="lobby">
      <section class="card stack roomy">
        <div class="spread">
          <h1>{name}</h1>
          <a class="button primary" href={`#/practice/drill/${id}?elo=${elo}`}>
            Drill
          </a>
        </div>
        <Choice
          label="It is for"
          options={[
            ["white", "White"],
            ["black", "Black"],
          ]}
          value={color}
          onChange={(side) => library.change(put("repertoires", { ...repertoire, color: side }))}
        />
        {model && (
          <RatingField
            label="Opponents’ Lichess rating"
            model={model}
            value={slider}
            onChange={setSlider}
          />
        )}
        {trouble && <p role="alert">{trouble}</p>}
        {!answer && !trouble && <progress aria-label="Reading the repertoire" />}
        {answer && (
          <>
            {answer.skipped.map(({ line, detail }) => (
              <p key={`${line} ${detail}`} class="caution">
                Moves were left out from line {line} on: {detail}
              </p>
            ))}
            {answer.unreached > 0 && (
              <p class="caution">
                No line from the start leads to {answer.unreached} of its {answer.positions}{" "}
                positions.
              </p>
            )}
            <h2>Gaps</h2>
            <p class="muted">
              Positions that you have no move for, by the share of your games that would reach them.
            </p>
            <ol class="entries gaps">
              {answer.gaps.slice(0, shown).map((gap) => (
                <li key={gap.text}>
                  <a href={explore(gap)}>{gap.text}</a>
                  <strong>{shareOfPlayers(gap.chance)}</strong>
                </li>
              ))}
            </ol>
            {answer.gaps.length > shown && (
              <button onClick={() => setShown(Infinity)}>Show more</button>
            )}
          </>
        )}
        <div class="spread">
          <button class="link" onClick={() => download("repertoire.pgn", pgnFile(pgn))}>
            Download its PGN
          </button>
          <ConfirmButton
            class="link"
            question="Really remove it?"
            onConfirm={() => {
              go("practice");
              return library.change({ shelf: "repertoires", id });
            }}
          >
            Remove
          </ConfirmButton>
        </div>
      </section>
      <section class="card stack roomy">
        <h2>Where your games left it</h2>
        {answer?.departures.length === 0 && (
          <p class="muted">
            None of <a href="#/review">your games</a> as {color} has left it.
          </p>
        )}
        <div>
          {answer?.departures.map((departure) => (
            <Left key={departure.text} departure={departure} games={answer.games} />
          ))}
        </div>
      </section>
    </div>
  );
}
