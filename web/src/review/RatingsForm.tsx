import { useState } from "preact/hooks";
import type { LibraryGame, Ratings } from "../library/records";
import { capital, COLORS } from "../ui/format";
import { RatingGuide } from "../ui/RatingGuide";

interface Props {
  game: LibraryGame;
  onDone: (ratings: Ratings) => void;
}

export function RatingsForm({ game, onDone }: Props) {
  const [ratings, setRatings] = useState(game.ratings ?? { white: null, black: null });
  return (
    <form
      class="card stack roomy narrow"
      onSubmit={(event) => {
        event.preventDefault();
        onDone(ratings);
      }}
    >
      <h1>How strong are the players?</h1>
      <p class="muted">
        The review compares each move with what players of that rating do. A guess is fine. Where
        neither you nor the file gives a rating, Hunch estimates it from the moves.
      </p>
      <div class="pair">
        {COLORS.map((color) => (
          <label key={color}>
            {capital(color)}’s Lichess rating
            {game[color].name !== capital(color) && ` (${game[color].name})`}
            <input
              type="number"
              min={100}
              max={4000}
              placeholder={game[color].elo ? `The file has ${game[color].elo}` : "Estimate it"}
              value={ratings[color] ?? ""}
              onInput={({ currentTarget: { value } }) =>
                setRatings((old) => ({ ...old, [color]: value ? Number(value) : null }))
              }
            />
          </label>
        ))}
      </div>
      <RatingGuide />
      <button class="primary large">Review</button>
    </form>
  );
}
