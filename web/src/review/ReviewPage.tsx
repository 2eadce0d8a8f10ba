import { useMemo, useState } from "preact/hooks";
import type { ListedGame, Review } from "../engine/types";
import { useHunch } from "../ui/context";
import { useAnswer } from "../ui/hooks";
import { GameChooser } from "./GameChooser";
import { GameReview } from "./GameReview";
import { Import } from "./Import";
import { reviewOnce } from "./kept";
import { RatingsForm } from "./RatingsForm";
import { ReviewProgress } from "./ReviewProgress";
import {
  loadSource,
  type Ratings,
  ratingsChoice,
  requestFor,
  sideOf,
  type Source,
  useChoice,
} from "./source";
import { SourceNotes } from "./SourceNotes";
import { Summary } from "./Summary";

function OneGame({ source, game }: { source: Source; game: ListedGame }) {
  const hunch = useHunch();
  const [ratings, setRatings] = useChoice<Ratings | null>(ratingsChoice(game), null);
  const [asking, setAsking] = useState(!ratings && !(game.white.elo && game.black.elo));
  const [stopped, setStopped] = useState(false);
  const [partial, setPartial] = useState<Review>();
  const request = requestFor(game);
  const { answer, trouble } = useAnswer(
    asking || stopped ? null : JSON.stringify(request),
    (signal) => reviewOnce(hunch, request, signal, setPartial),
  );

  if (asking) {
    return (
      <RatingsForm
        game={game}
        initial={ratings}
        onDone={(given) => {
          setRatings(given);
          setPartial(undefined);
          setStopped(false);
          setAsking(false);
        }}
      />
    );
  }
  const review = answer ?? partial;
  const progress = !answer && (
    <ReviewProgress
      label={review ? "Marks appear as they are confirmed…" : "Reviewing the game…"}
      share={review?.progress}
      stopped={stopped}
      onStop={setStopped}
    />
  );
  return (
    <>
      {trouble && <p role="alert">{trouble}</p>}
      {review ? (
        <GameReview
          review={review}
          progress={progress}
          own={source.side ?? sideOf(game, source.player)}
          hasSiblings={source.games.length + source.skipped.length > 1}
          onChangeRatings={() => setAsking(true)}
        />
      ) : (
        !trouble && <div class="card stack roomy narrow">{progress}</div>
      )}
    </>
  );
}

export function ReviewPage({ detail }: { detail: string | undefined }) {
  const [changes, setChanges] = useState(0);
  const source = useMemo(() => (detail ? loadSource() : null), [detail, changes]);
  if (!source) return <Import />;
  const game = source.games.find((each) => String(each.game) === detail);
  if (game) return <OneGame key={game.pgn} source={source} game={game} />;
  const List = detail === "summary" ? Summary : GameChooser;
  return (
    <List key={changes} list={source}>
      <SourceNotes source={source} onChange={() => setChanges(changes + 1)} />
    </List>
  );
}
