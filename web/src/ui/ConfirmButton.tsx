import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  class?: string;
  /** For a button that shows only an icon. */
  label?: string;
  /** What it shows after the first press. */
  question: string;
  onConfirm: () => unknown;
  children: ComponentChildren;
}

/** A button for what cannot be undone, which takes two presses. */
export function ConfirmButton({ label, question, onConfirm, children, ...props }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <button
      type="button"
      class={asking ? "danger" : props.class}
      aria-label={asking ? undefined : label}
      onClick={() => {
        setAsking(!asking);
        if (asking) onConfirm();
      }}
      onBlur={() => setAsking(false)}
    >
      {asking ? question : children}
    </button>
  );
}
