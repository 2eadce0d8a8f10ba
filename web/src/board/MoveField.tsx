import { useRef, useState } from "preact/hooks";
import { useAction, useKeys } from "../ui/hooks";

interface Props {
  /** A complaint lasts until this changes, or something else is typed. */
  place?: string;
  /** It fails with the reason why the text is no move. */
  onMove: (text: string) => Promise<void>;
}

export function MoveField({ place, onMove }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [edits, setEdits] = useState(0);
  const { run, trouble } = useAction(`${place} ${edits}`);
  useKeys({ "/": () => field.current?.focus() });
  const submit = (event: Event) => {
    event.preventDefault();
    const input = field.current;
    const text = input?.value.trim();
    if (!input || !text) return;
    input.value = "";
    run(() => onMove(text));
  };
  return (
    <form class="move-field" onSubmit={submit}>
      <input
        ref={field}
        name="move"
        aria-label="Type a move"
        placeholder="Type a move: Nf3, e2e4, O-O"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="send"
        onInput={() => setEdits(edits + 1)}
      />
      {trouble && <p role="alert">{trouble}</p>}
    </form>
  );
}
