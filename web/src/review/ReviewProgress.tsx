interface Props {
  label: string;
  /** From 0 to 1, where that is known. */
  share: number | undefined;
  stopped: boolean;
  onStop: (stopped: boolean) => void;
}

export function ReviewProgress({ label, share, stopped, onStop }: Props) {
  return (
    <div class="inline review-progress">
      <label class="muted">
        {label}
        {share === undefined ? !stopped && <progress /> : <progress value={share} />}
      </label>
      <button onClick={() => onStop(!stopped)}>{stopped ? "Go on" : "Stop"}</button>
    </div>
  );
}
