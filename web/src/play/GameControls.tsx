import { useState } from "preact/hooks";
import { useHunch } from "../ui/context";
import { capital, other, resultName } from "../ui/format";
import { go, useAction } from "../ui/hooks";
import { downloadPgn, reviewGames } from "./actions";
import { createGame, type Game, loadSettings, scoreOf } from "./saved";
import type { Session } from "./session";

export function verdictOf(game: Game): string {
  const score = scoreOf(game);
  const who = score === 0.5 ? "Draw" : score === 1 ? "You win" : "Hunch wins";
  return `${who} ${game.reason === "timeout" ? "on time" : `by ${game.reason}`}`;
}

function Finished({ game }: { game: Game }) {
  const { engine } = useHunch();
  const { run, trouble } = useAction();
  const settings = loadSettings(game.model);
  const adapts = game.adapts && settings.adaptive;
  const rematch = () => {
    const next = createGame({
      ...game,
      // A chosen position is practised from the same side.
      color:
        game.given === 0 && game.start.startsWith("rnbqkbnr/pppppppp/8/8/8/8/")
          ? other(game.color)
          : game.color,
      elo: adapts ? settings.elo : game.elo,
      moves: game.moves.slice(0, game.given),
    });
    go(`play/${next.id}`);
  };
  return (
    <>
      <output class="result">
        <strong>{resultName(game.result)}</strong>
        {verdictOf(game)}
      </output>
      {adapts && <p class="muted">Your next opponent is rated {settings.elo}.</p>}
      {game.moves.length > 0 && (
        <button
          class="primary"
          onClick={() => run((signal) => reviewGames(engine, [game], signal))}
        >
          Review this game
        </button>
      )}
      <div class="buttons">
        <button onClick={rematch}>Rematch</button>
        <a class="button" href="#/play">
          New game
        </a>
        <button aria-label="Download PGN" onClick={() => run(() => downloadPgn(engine, game))}>
          PGN
        </button>
      </div>
      {trouble && <p role="alert">{trouble}</p>}
    </>
  );
}

function statusOf(session: Session): string {
  const { game, steps, premove, notice } = session;
  if (notice) return notice;
  if (session.turn !== game.color) return premove ? `Premove: ${premove}` : "Hunch is thinking…";
  const last = game.moves.length > game.given ? steps?.at(-1) : undefined;
  return last
    ? `Hunch played ${last.san}. Your move.`
    : `You have ${capital(game.color)}. Your move.`;
}

function Playing({ session }: { session: Session }) {
  const { engine } = useHunch();
  const { run, trouble } = useAction();
  const [resigning, setResigning] = useState(false);
  const { game } = session;
  const offerDraw = () => run(() => session.offerDraw());
  return (
    <>
      <output class="status">{statusOf(session)}</output>
      {game.drawOffered && (
        <div class="question">
          <output>Hunch offers a draw.</output>
          <button class="primary" onClick={offerDraw}>
            Accept
          </button>
          <button onClick={() => session.declineDraw()}>Decline</button>
        </div>
      )}
      <div class="buttons">
        <button disabled={!session.canTakeBack} onClick={() => session.takeBack()}>
          Take back
        </button>
        <button onClick={offerDraw}>Offer draw</button>
        <button
          class={resigning ? "danger" : undefined}
          onClick={() => (resigning ? session.resign() : setResigning(true))}
          onBlur={() => setResigning(false)}
        >
          {resigning ? "Really?" : "Resign"}
        </button>
      </div>
      <div class="spread">
        {game.elo !== null && (
          <label class="check">
            <input
              type="checkbox"
              checked={game.humanTime}
              onChange={(event) => session.setHumanTime(event.currentTarget.checked)}
            />
            Hunch takes a person’s time
          </label>
        )}
        <button
          class="link"
          aria-label="Download PGN"
          onClick={() => run(() => downloadPgn(engine, game))}
        >
          PGN
        </button>
      </div>
      {trouble && <p role="alert">{trouble}</p>}
    </>
  );
}

export function GameControls({ session }: { session: Session }) {
  return session.over ? <Finished game={session.game} /> : <Playing session={session} />;
}
