import { useState } from "preact/hooks";
import type { Color, Review } from "../engine/types";
import type { LibraryGame } from "../library/records";
import { reviewOnce } from "../library/reviews";
import { ConfirmButton } from "../ui/ConfirmButton";
import { useHunch, useLibrary } from "../ui/context";
import { COLORS } from "../ui/format";
import { go, numberIn, useAnswer } from "../ui/hooks";
import { Select } from "../ui/Select";
import { GameReview } from "./GameReview";
import { RatingsForm } from "./RatingsForm";
import { ReviewProgress } from "./ReviewProgress";

function Keeping({ game }: { game: LibraryGame }) {
  const library = useLibrary();
  return (
    <div class="inline keeping">
      <Select<Color | "">
        label="My side"
        options={[
          ["white", "White"],
          ["black", "Black"],
          ["", "Neither"],
        ]}
        value={game.own ?? ""}
        onChange={(own) => library.changeGames([game.id], () => ({ own: own || null }))}
      />
      <ConfirmButton
        question="Really remove it?"
        onConfirm={() => {
          go("review");
          return library.removeGames([game.id]);
        }}
      >
        Remove this game
      </ConfirmButton>
    </div>
  );
}

function OneGame({ game, link }: { game: LibraryGame; link: URLSearchParams }) {
  const hunch = useHunch();
  const [asking, setAsking] = useState(
    !game.digest && !game.ratings && !(game.white.elo && game.black.elo),
  );
  const [stopped, setStopped] = useState(false);
  const [partial, setPartial] = useState<Review>();
  const { answer, trouble } = useAnswer(
    asking || stopped ? null : JSON.stringify([game.ratings]),
    (signal) => reviewOnce(hunch, game, signal, setPartial),
  );

  if (asking) {
    return (
      <RatingsForm
        game={game}
        onDone={(ratings) => {
          const same = JSON.stringify(ratings) === JSON.stringify(game.ratings);
          if (!same)
            void hunch.library.changeGames([game.id], () => ({ ratings, digest: undefined }));
          setPartial(undefined);
          setStopped(false);
          setAsking(false);
        }}
      />
    );
  }
  const review = answer ?? partial;
  const label = review ? "Marks appear as they are confirmed…" : "Reviewing the game…";
  const progress = !answer && (
    <ReviewProgress
      label={stopped ? "Stopped before the end, so errors may be missing." : label}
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
          own={game.own ?? COLORS.find((color) => color === link.get("side")) ?? null}
          first={numberIn(link, "at", 0, game.plies) ?? 0}
          onChangeRatings={() => setAsking(true)}
        >
          <Keeping game={game} />
        </GameReview>
      ) : (
        !trouble && <div class="card stack roomy narrow">{progress}</div>
      )}
    </>
  );
}

/** `query` may say after how many moves it opens, and from which side: at=12&side=black. */
export function ReviewPage({ id, query }: { id: string; query: string }) {
  const game = useLibrary().games.get(id);
  return game ? (
    <OneGame game={game} link={new URLSearchParams(query)} />
  ) : (
    <p class="card stack narrow">
      <span>
        This browser has no such game. <a href="#/review">See those that it has</a>.
      </span>
    </p>
  );
}
