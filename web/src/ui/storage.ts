// The browser's storage, which may be full, switched off or hold something unreadable.

export const PREFIX = "hunch.";

type StorageKind = "localStorage" | "sessionStorage";

/** What the browser would not take lasts until the page closes. */
const unsaved = new Map<string, string>();

export function load<T>(key: string, kind: StorageKind = "localStorage"): T | null {
  try {
    return JSON.parse(unsaved.get(key) ?? window[kind].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** False if it will not outlast the page. */
export function store(key: string, value: unknown, kind: StorageKind = "localStorage"): boolean {
  const text = JSON.stringify(value);
  try {
    window[kind].setItem(PREFIX + key, text);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, text);
    return false;
  } finally {
    // The browser itself tells only the other tabs.
    dispatchEvent(new CustomEvent("stored", { detail: PREFIX + key }));
  }
}

export function forget(key: string): void {
  unsaved.delete(key);
  if (storedKeys().includes(key)) localStorage.removeItem(PREFIX + key);
}

export function storedKeys(): string[] {
  try {
    const own = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...own.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()])];
  } catch {
    return [...unsaved.keys()];
  }
}
