import type { Color, Judgement, Review, ReviewedSide } from "../engine/types";
import { useHunch } from "../ui/context";
import { COLORS, percent } from "../ui/format";

const COUNTS = [
  ["inaccuracy", "inaccuracies", "Inaccuracies"],
  ["mistake", "mistakes", "Mistakes"],
  ["blunder", "blunders", "Blunders"],
] as const;

/** Without an engine, only blunders are marked. */
const errorKinds = (firm: boolean) => COUNTS.slice(firm ? 0 : -1);

function originOf({ elo_source, file_elo }: ReviewedSide): string {
  if (elo_source === "chess.com") return `${file_elo} on chess.com`;
  return elo_source === "estimated" ? "estimated" : "";
}

interface Props {
  review: Review;
  onFind: (color: Color, judgement: Judgement) => void;
  onChangeRatings: () => void;
}

export function Players({ review, onFind, onChangeRatings }: Props) {
  const { catalogue } = useHunch();
  const vouched = catalogue.models.find(({ takes_rating }) => takes_rating)?.vouched_ratings;
  const beyond = COLORS.some(
    (color) => vouched && (review[color].elo < vouched[0] || review[color].elo > vouched[1]),
  );
  const firm = review.judge.caveat === null;
  return (
    <>
      <table class="players">
        <thead>
          <tr>
            <th>
              <span class="unseen">Player</span>
            </th>
            {COLORS.map((color) => (
              <th key={color}>
                <span class={`disc ${color}`} />
                {review[color].name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            <th>
              Lichess rating{" "}
              <button class="link" aria-label="Change the ratings" onClick={onChangeRatings}>
                change
              </button>
            </th>
            {COLORS.map((color) => (
              <td key={color}>
                {review[color].elo} <small>{originOf(review[color])}</small>
              </td>
            ))}
          </tr>
          <tr>
            <th>
              Played like <small>80% interval</small>
            </th>
            {COLORS.map((color) => {
              const { elo, low, high } = review[color].played_like;
              return (
                <td key={color}>
                  {elo}{" "}
                  <small>
                    {low} to {high}
                  </small>
                </td>
              );
            })}
          </tr>
          {firm && (
            <tr>
              <th>Accuracy</th>
              {COLORS.map((color) => {
                const { accuracy } = review[color];
                return (
                  <td key={color}>
                    <strong>{accuracy === null ? "–" : percent(accuracy)}</strong>
                  </td>
                );
              })}
            </tr>
          )}
          {errorKinds(firm).map(([judgement, key, label]) => (
            <tr key={key}>
              <th>{label}</th>
              {COLORS.map((color) => (
                <td key={color}>
                  <button
                    class={`link ${judgement}`}
                    title={`Go to the next ${judgement} by ${color}`}
                    disabled={review[color].errors[key] === 0}
                    onClick={() => onFind(color, judgement)}
                  >
                    {review[color].errors[key]}
                  </button>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {beyond && vouched && (
        <p class="caution">
          The model is vouched for only from {vouched[0]} to {vouched[1]}.
        </p>
      )}
    </>
  );
}
