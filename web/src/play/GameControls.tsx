import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch } from "../ui/context";
import { capital, other, resultName } from "../ui/format";
import { go, useAction } from "../ui/hooks";
import { downloadPgn, reviewGame } from "./actions";
import { setUpLink, Tally } from "./PlayFromHere";
import { createGame, type Game, isWhole, opponentRating, scoreOf, useSettings } from "./saved";
import type { Session } from "./session";

export function verdictOf(game: Game): string {
  const score = scoreOf(game);
  const who = score === 0.5 ? "Draw" : score === 1 ? "You win" : "Hunch wins";
  return `${who} ${game.reason === "timeout" ? "on time" : `by ${game.reason}`}`;
}

function Finished({ game }: { game: Game }) {
  const hunch = useHunch();
  const { run, trouble } = useAction();
  const [settings] = useSettings(game.model);
  const whole = isWhole(game);
  const adapts = game.adapts && settings.adaptive && whole;
  const model = hunch.catalogue.models.find(({ name }) => name === game.model);
  const elo = game.elo && opponentRating(model, adapts ? settings.elo : game.elo);
  const given = { ...game, moves: game.moves.slice(0, game.given) };
  const rematch = () => {
    const next = createGame({
      ...given,
      // A chosen position, or odds, are played again from the same side.
      color: whole ? other(game.color) : game.color,
      elo,
      adapts,
    });
    go(`play/${next.id}`);
  };
  return (
    <>
      <output class="result">
        <strong>{resultName(game.result)}</strong>
        {verdictOf(game)}
      </output>
      {adapts && <p class="muted">Your next opponent is rated {elo}.</p>}
      {game.from && <Tally from={game.from} color={game.color} />}
      {game.moves.length > 0 && (
        <button
          class={whole ? "primary" : undefined}
          onClick={() => run((signal) => reviewGame(hunch, game, signal))}
        >
          Review this game
        </button>
      )}
      <div class="buttons">
        <button class={whole ? undefined : "primary"} onClick={rematch}>
          {whole ? "Rematch" : "Play it again"}
        </button>
        <a class="button" href={whole ? "#/play" : setUpLink(given)}>
          {whole ? "New game" : "Change"}
        </a>
        <button
          aria-label="Download PGN"
          onClick={() => run(() => downloadPgn(hunch.engine, game))}
        >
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
  const { game } = session;
  const { run, trouble } = useAction(game.moves);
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
        <ConfirmButton question="Really?" onConfirm={() => session.resign()}>
          Resign
        </ConfirmButton>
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
