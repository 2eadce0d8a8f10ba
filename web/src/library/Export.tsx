import { useLibrary } from "../ui/context";
import { download } from "../ui/files";
import { useAction } from "../ui/hooks";
import { exportLibrary } from "./backup";

const fileName = () => `hunch-library-${new Date().toISOString().slice(0, 10)}.jsonl`;

export function ExportButton() {
  const library = useLibrary();
  const { run, busy, trouble } = useAction();
  return (
    <>
      <button
        class="link"
        disabled={busy}
        onClick={() => run(async () => download(fileName(), await exportLibrary(library)))}
      >
        Export the library
      </button>
      {trouble && <span class="lost"> {trouble}</span>}
    </>
  );
}

/** Shown on every screen, for as long as something is not stored. */
export function StorageAlert() {
  const { trouble } = useLibrary().store;
  if (!trouble) return null;
  return (
    <p role="alert">
      {trouble}, so what you add lasts only until this page closes. What was stored before is
      untouched. <ExportButton />
    </p>
  );
}
