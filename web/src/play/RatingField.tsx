import type { Model } from "../engine/types";
import { RatingGuide } from "../ui/RatingGuide";
import { HIGHEST_RATING, LOWEST_RATING } from "./saved";

/** Why a rating should not be taken at its word, if the model's card does not vouch for it. */
export function ratingWarning({ vouched_ratings: vouched }: Model, elo: number): string | null {
  if (!vouched) return "Not vouched for: this model’s strength has not been measured.";
  if (elo > vouched[1]) return `Not vouched for: above ${vouched[1]} it plays below its label.`;
  if (elo < vouched[0]) return `Not vouched for: below ${vouched[0]} it has not been measured.`;
  return null;
}

interface Props {
  label: string;
  model: Model;
  /** Of the slider. */
  range?: [number, number];
  value: number;
  onChange: (elo: number) => void;
}

export function RatingField({ label, model, range, value, onChange }: Props) {
  const [min, max] = range ?? [LOWEST_RATING, HIGHEST_RATING];
  const along = (elo: number) => `${(100 * (elo - min)) / (max - min)}%`;
  const [low, high] = model.vouched_ratings ?? [LOWEST_RATING, LOWEST_RATING];
  const doubt = ratingWarning(model, value);
  return (
    <div class="rating-field">
      <label>
        <span class="spread">
          {label} <strong aria-hidden="true">{value}</strong>
        </span>
        <input
          type="range"
          min={min}
          max={max}
          step={10}
          value={value}
          style={{ "--low": along(low), "--high": along(high) }}
          onInput={({ currentTarget }) => onChange(Number(currentTarget.value))}
        />
      </label>
      <p class={doubt ? "caution" : "muted"}>
        {doubt ?? `From ${low} to ${high} it errs about as much as people do.`}
      </p>
      <RatingGuide />
    </div>
  );
}
