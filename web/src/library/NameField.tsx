import { useId, useState } from "preact/hooks";
import type { Site } from "../engine/types";
import { SITES } from "./accounts";

interface Props {
  label: string;
  busy: boolean;
  onFetch: (site: Site, name: string) => void;
}

/** A player's name on Lichess or chess.com. It is no form, so that it can stand inside one. */
export function NameField({ label, busy, onFetch }: Props) {
  const [name, setName] = useState("");
  const [site, setSite] = useState<Site>("lichess");
  const id = useId();
  const submit = (event: Event) => {
    event.preventDefault();
    const linked = SITES.find(([each]) => name.includes("/") && name.includes(`${each}`));
    if (name.trim() && !busy) onFetch(linked?.[0] ?? site, name);
  };
  return (
    <div class="name-field">
      <label for={id}>{label}</label>
      <input
        id={id}
        autocapitalize="off"
        spellcheck={false}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && submit(event)}
      />
      <select
        aria-label="Site"
        value={site}
        onChange={(event) => setSite(event.currentTarget.value as Site)}
      >
        {SITES.map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
      <button type="button" disabled={busy} onClick={submit}>
        Fetch
      </button>
    </div>
  );
}
