import { useLayoutEffect, useState } from "preact/hooks";
import { MoveField } from "../board/MoveField";
import { MoveList, Stepper } from "../board/MoveList";
import type { Color, Position } from "../engine/types";
import { PlayFromHere } from "../play/PlayFromHere";
import { RatingField } from "../play/RatingField";
import { HIGHEST_RATING, LOWEST_RATING, loadSettings } from "../play/saved";
import { useHunch } from "../ui/context";
import { other, START } from "../ui/format";
import { go, numberIn, useAction, useAnswer, useSettled } from "../ui/hooks";
import { load, store } from "../ui/storage";
import { type Focus, JudgeNote, StudyBoard, StudyNotes } from "./Study";
import { useWalk } from "./walk";

function SetUp({ elo }: { elo: number }) {
  const { engine } = useHunch();
  const [fen, setFen] = useState("");
  const { run, trouble } = useAction(fen);
  const submit = (event: Event) => {
    event.preventDefault();
    run(async (signal) => {
      const { start } = await engine.position({ fen: fen.trim() || START, moves: [] });
      signal.throwIfAborted();
      go(`explore?${new URLSearchParams({ fen: start, elo: String(elo) })}`);
    });
  };
  return (
    <>
      <form class="inline" onSubmit={submit}>
        <label>
          FEN
          <input
            value={fen}
            spellcheck={false}
            placeholder="The usual start"
            onInput={(event) => setFen(event.currentTarget.value)}
          />
        </label>
        <button>Set up</button>
      </form>
      {trouble && <p role="alert">{trouble}</p>}
    </>
  );
}

function Explorer({ link, line }: { link: URLSearchParams; line: Position }) {
  const { catalogue } = useHunch();
  const { start, moves } = line;
  const [slider, setSlider] = useState(
    () =>
      numberIn(link, "elo", LOWEST_RATING, HIGHEST_RATING) ?? loadSettings(catalogue.default).elo,
  );
  const elo = useSettled(slider);
  const [bottom, setBottom] = useState<Color>(link.get("side") === "black" ? "black" : "white");
  const [focus, setFocus] = useState<Focus>("next");
  const walk = useWalk(
    start,
    { elo },
    { detour: moves, at: numberIn(link, "at", 0, moves.length) ?? moves.length },
  );
  const model = catalogue.models.find(({ takes_rating }) => takes_rating);

  const query = new URLSearchParams({
    ...(start !== START && { fen: start }),
    ...(walk.line.length > 0 && { moves: walk.line.map(({ uci }) => uci).join(" ") }),
    ...(walk.at < walk.line.length && { at: String(walk.at) }),
    elo: String(elo),
    ...(bottom === "black" && { side: bottom }),
  }).toString();
  useLayoutEffect(() => {
    store("explored", query, "sessionStorage");
    history.replaceState(null, "", `#/explore?${query}`);
  }, [query]);

  const opening = walk.findings?.opening;
  return (
    <div class="analysis exploring">
      <div class="column stage">
        <StudyBoard walk={walk} bottom={bottom} focus={focus} />
      </div>
      <div class="column middle">
        <div class="card desk">
          <Stepper
            at={walk.at}
            length={walk.line.length}
            onGo={walk.go}
            onFlip={() => setBottom(other(bottom))}
          />
          <MoveList start={start} moves={walk.line} at={walk.at} onGo={walk.go} />
          <div class="stack">
            <MoveField place={walk.fen} onMove={walk.play} />
            {!walk.outcome && (
              <PlayFromHere
                start={start}
                line={walk.line.slice(0, walk.at)}
                color={bottom}
                elo={elo}
              />
            )}
          </div>
        </div>
        <StudyNotes walk={walk} judge={catalogue.judge} focus={focus} onFocus={setFocus} />
      </div>
      <div class="column report">
        <section class="card stack controls">
          <h1>Explore</h1>
          {model && (
            <RatingField label="Lichess rating" model={model} value={slider} onChange={setSlider} />
          )}
          <SetUp elo={elo} />
        </section>
        <section class="card stack about">
          {opening && (
            <p>
              {opening.name} <small>{opening.eco}</small>
            </p>
          )}
          <JudgeNote judge={walk.findings?.judge ?? catalogue.judge} />
          <p class="muted">This page’s address holds the position, so it can be shared.</p>
        </section>
      </div>
    </div>
  );
}

/** `query` is the address's. Without one, it comes back to where it was left. */
export function ExplorePage({ query }: { query: string }) {
  const { engine } = useHunch();
  const [link] = useState(
    () => new URLSearchParams(query || (load<string>("explored", "sessionStorage") ?? "")),
  );
  const { answer, trouble } = useAnswer("line", () =>
    engine.position({
      fen: link.get("fen") ?? START,
      moves: link.get("moves")?.split(/[\s,]+/) ?? [],
    }),
  );
  if (answer) return <Explorer link={link} line={answer} />;
  return trouble ? (
    <p role="alert">
      This position cannot be opened. {trouble} <a href="#/explore?at=0">Start over</a>
    </p>
  ) : null;
}
