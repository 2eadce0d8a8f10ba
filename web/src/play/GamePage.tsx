import { useLayoutEffect, useState } from "preact/hooks";
import { Board } from "../board/Board";
import { MoveField } from "../board/MoveField";
import { MoveList, Stepper } from "../board/MoveList";
import { useHunch } from "../ui/context";
import { other } from "../ui/format";
import { useKeys } from "../ui/hooks";
import { PREFIX, store } from "../ui/storage";
import { GameControls } from "./GameControls";
import { gameKey, loadGame } from "./saved";
import { Seat } from "./Seat";
import { Session } from "./session";

function Table({ session }: { session: Session }) {
  const { game } = session;
  const steps = session.steps ?? [];
  const [flipped, setFlipped] = useState(false);
  // Looking back lasts until a move is made or taken back, each of which makes a new list.
  const [lookBack, setLookBack] = useState<{ at: number; moves: string[] }>();
  const at = lookBack?.moves === game.moves ? lookBack.at : steps.length;
  const onGo = (to: number) => setLookBack({ at: to, moves: game.moves });
  const last = steps[at - 1];
  const fen = last?.fen ?? game.start;
  const bottom = flipped ? other(game.color) : game.color;
  const live = at === steps.length && !session.over;
  const cancelPremove = () => session.setPremove(null);
  useKeys({ Escape: cancelPremove });

  return (
    <div class="game">
      <Seat session={session} color={other(bottom)} fen={fen} place="top" />
      <Board
        fen={fen}
        bottom={bottom}
        last={last}
        premove={session.premove?.match(/^([a-h][1-8]){2}/)?.[0]}
        movable={live ? game.color : null}
        legal={live ? session.legal : null}
        onMove={(uci) => session.play(uci)}
        onPress={cancelPremove}
      />
      <Seat session={session} color={bottom} fen={fen} place="bottom" />
      <div class="card desk">
        <Stepper at={at} length={steps.length} onGo={onGo} onFlip={() => setFlipped(!flipped)} />
        <MoveList start={game.start} moves={steps} at={at} onGo={onGo} />
        <div class="stack">
          {session.trouble && <p role="alert">{session.trouble}</p>}
          {session.stalled && <button onClick={() => session.retry()}>Try again</button>}
          {!session.saved && (
            <p role="alert">This browser cannot store the game. Download its PGN to keep it.</p>
          )}
          <GameControls session={session} />
          {!session.over && <MoveField place={fen} onMove={(text) => session.type(text)} />}
        </div>
      </div>
    </div>
  );
}

export function GamePage({ id }: { id: string }) {
  const { engine, library, catalogue } = useHunch();
  // A refreshed catalogue has the same models, and must not open the game anew.
  const [models] = useState(catalogue.models);
  const [session, setSession] = useState<Session | null>(null);
  const [here, setHere] = useState(true);
  const [, redraw] = useState({});

  useLayoutEffect(() => {
    const game = here && loadGame(id);
    if (!game) return undefined;
    const book = library.opponents.get(game.opponent?.id ?? "")?.book ?? [];
    const model = models.find(({ name }) => name === game.model);
    const opened = new Session(game, engine, model, book, () => redraw({}));
    setSession(opened);
    // Only the tab that opened a game last plays it.
    const claim = Math.random();
    store("playing", { id, claim });
    const yieldTo = ({ key, newValue }: StorageEvent) => {
      const claimed = key === `${PREFIX}playing` && JSON.parse(newValue ?? "{}").id === id;
      if (!claimed && !(key === PREFIX + gameKey(id) && newValue === null)) return;
      opened.close(false);
      setHere(false);
    };
    const save = () => opened.save();
    addEventListener("storage", yieldTo);
    addEventListener("pagehide", save);
    return () => {
      removeEventListener("storage", yieldTo);
      removeEventListener("pagehide", save);
      opened.close(true);
      setSession(null);
    };
  }, [id, engine, library, models, here]);

  if (session) return session.steps || session.trouble ? <Table session={session} /> : null;
  return (
    <div class="card stack narrow">
      {loadGame(id) ? (
        <>
          <p>This game is open in another tab.</p>
          <button class="primary" onClick={() => setHere(true)}>
            Continue here
          </button>
        </>
      ) : (
        <p>
          This browser has no such game. <a href="#/play">Start a new one</a>.
        </p>
      )}
    </div>
  );
}
