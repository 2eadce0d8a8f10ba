// Files that come into the page, and go out of it.
import { detect } from "chardet";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLatest } from "./hooks";

const MOST_MEGABYTES = 64;

/** A file that is too large is refused before it is read. */
export async function textOf(file: File): Promise<string> {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(
      `the page reads files of up to ${MOST_MEGABYTES} MB. Export fewer games, or give the file to hunch review in a terminal, which has no limit`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(detect(bytes) ?? "utf-8").decode(bytes);
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const pgnFile = (text: string) => new Blob([text], { type: "application/x-chess-pgn" });

interface Props {
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

export function FileButton({ onFiles, children }: Props) {
  return (
    <label class="button">
      {children}
      <input
        class="unseen"
        type="file"
        multiple
        onChange={({ currentTarget }) => {
          if (currentTarget.files?.length) onFiles([...currentTarget.files]);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

/** Takes files that are dropped anywhere on the page, and tells whether some are held over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const latest = useLatest(onFiles);
  useEffect(() => {
    const drag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") latest.current([...event.dataTransfer.files]);
    };
    const types = ["dragover", "dragleave", "drop"] as const;
    for (const type of types) addEventListener(type, drag);
    return () => types.forEach((type) => removeEventListener(type, drag));
  }, [latest]);
  return dragging;
}
