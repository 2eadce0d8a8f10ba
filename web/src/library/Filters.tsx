import { useLibrary } from "../ui/context";
import { capital } from "../ui/format";
import { Select } from "../ui/Select";
import { useGameChoice } from "./choice";

const SPEEDS = ["ultrabullet", "bullet", "blitz", "rapid", "classical", "correspondence"];
const CAPS = [20, 50, 100, 200, 500, 1000, 2000];

export function Filters() {
  const { ownNames } = useLibrary();
  const [choice, change] = useGameChoice();
  const { name, speed, since, until, most } = choice;
  const date = (key: "since" | "until", label: string) => (
    <label>
      {label}
      <input
        type="date"
        value={choice[key]}
        onChange={({ currentTarget }) => change({ [key]: currentTarget.value })}
      />
    </label>
  );
  const narrowed = [name, speed, since && `from ${since}`, until && `to ${until}`].filter(Boolean);
  return (
    <details>
      <summary>{narrowed.length > 0 ? `Only ${narrowed.join(", ")}` : "Choose games"}</summary>
      <div class="pair">
        {date("since", "From")}
        {date("until", "To")}
        <Select
          label="Speed"
          options={[["", "Any"], ...SPEEDS.map((each) => [each, capital(each)] as const)]}
          value={speed}
          onChange={(value) => change({ speed: value })}
        />
        <Select
          label="Review the newest"
          options={CAPS.map((cap) => [String(cap), String(cap)] as const)}
          value={String(most)}
          onChange={(value) => change({ most: Number(value) })}
        />
        {(ownNames.length > 1 || name) && (
          <Select
            label="Played as"
            options={[["", "Any of my names"], ...ownNames.map((each) => [each, each] as const)]}
            value={name}
            onChange={(value) => change({ name: value })}
          />
        )}
      </div>
    </details>
  );
}
