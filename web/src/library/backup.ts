// The whole library as one file of JSON Lines: a heading, and then a line for each record.
import * as v from "valibot";
import type { Library } from "./library";
import { type Change, FORMAT, put, type Records, SCHEMAS, SHELVES } from "./records";

const heading = v.object({ hunch_library: v.number(), records: v.number() });
const entry = v.variant(
  "shelf",
  SHELVES.map((shelf) => v.object({ shelf: v.literal(shelf), record: SCHEMAS[shelf] })),
);

export async function exportLibrary({ store }: Library): Promise<Blob> {
  const lines: string[] = [];
  for (const shelf of SHELVES)
    for (const record of await store.all(shelf))
      lines.push(`${JSON.stringify({ shelf, record })}\n`);
  const first = `${JSON.stringify({ hunch_library: FORMAT, records: lines.length })}\n`;
  return new Blob([first, ...lines], { type: "application/jsonl" });
}

export const isLibraryFile = async (file: Blob) =>
  (await file.slice(0, 100).text()).includes('"hunch_library"');

function parse<Schema extends v.GenericSchema>(schema: Schema, line: string, number: number) {
  try {
    return v.parse(schema, JSON.parse(line));
  } catch {
    throw new Error(`line ${number} of this library is damaged, so nothing was imported`);
  }
}

const lastSeen = ({ answers }: Records["schedules"]) => answers.at(-1)?.time ?? 0;

/** Of a record that both have, the library's stays, with what the file's knows beyond it. */
function merged(library: Library, change: Change): Change | null {
  if (change.shelf === "games" && change.record) {
    const known = library.games.get(change.id);
    if (!known) return change;
    const { digest, ratings } = known.digest ? known : change.record;
    return put("games", { ...known, own: known.own ?? change.record.own, digest, ratings });
  }
  if (change.shelf === "schedules" && change.record) {
    const known = library.schedules.get(change.id);
    return !known || lastSeen(change.record) > lastSeen(known) ? change : null;
  }
  if (change.shelf === "reviews") return library.games.get(change.id)?.digest ? null : change;
  return change.shelf !== "texts" && library[change.shelf].has(change.id) ? null : change;
}

/** Adds the file to the library, and returns how many games were new. */
export async function importLibrary(library: Library, file: Blob): Promise<number> {
  const [first = "", ...lines] = (await file.text()).split("\n").filter((line) => line.trim());
  const { hunch_library: format, records } = parse(heading, first, 1);
  if (format > FORMAT) throw new Error("this library is from a newer Hunch; open it in that");
  if (lines.length !== records)
    throw new Error(`this library has ${lines.length} of its ${records} records, so it is cut off`);
  const changes = lines.map((line, index) => {
    const { shelf, record } = parse(entry, line, index + 2);
    return put(shelf, record);
  });
  const before = library.games.size;
  await library.changeAll(changes.flatMap((change) => merged(library, change) ?? []));
  return library.games.size - before;
}
