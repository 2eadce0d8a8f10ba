import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, retryWhileUnavailable } from "../engine/engine";
import { load, PREFIX, store } from "./storage";

/** The newest value, for callbacks that outlive a render. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useLayoutEffect(() => {
    latest.current = value;
  });
  return latest;
}

export function go(path: string): void {
  location.hash = `#/${path}`;
}

/** The key's whole number, held within its bounds. */
export function numberIn(link: URLSearchParams, key: string, low: number, high: number) {
  const value = Number.parseInt(link.get(key) ?? "");
  return Number.isNaN(value) ? undefined : Math.min(Math.max(value, low), high);
}

export interface Route {
  /** Of the address after `#/`. */
  parts: string[];
  query: string;
  /** Counts the changes of address, but for those that a page makes in place. */
  visit: number;
}

function routeOf(visit: number): Route {
  const [path = "", query = ""] = location.hash.slice(2).split("?");
  return { parts: path.split("/"), query, visit };
}

export function useRoute(landing: () => string): Route {
  const [route, setRoute] = useState(() => {
    if (location.hash.length < 3) history.replaceState(null, "", `#/${landing()}`);
    return routeOf(0);
  });
  useLayoutEffect(() => {
    const follow = () => {
      setRoute(({ visit }) => routeOf(visit + 1));
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** Follows `value` once that has stood still for a moment. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

interface AnswerState<T> {
  answer?: T;
  trouble?: string;
}

/** Asks whenever `key` changes, and never gives the answer to another key. Null asks nothing. */
export function useAnswer<T>(
  key: string | null,
  ask: (signal: AbortSignal) => Promise<T>,
): AnswerState<T> {
  const [state, setState] = useState<AnswerState<T> & { key?: string }>({});
  const latest = useLatest(ask);
  useLayoutEffect(() => {
    if (key === null) return undefined;
    const control = new AbortController();
    const { signal } = control;
    const question = latest.current;
    const complain = (error: unknown) => {
      if (!signal.aborted) setState({ key, trouble: messageOf(error) });
    };
    retryWhileUnavailable(() => question(signal), signal, complain)
      .then((answer) => setState({ key, answer }))
      .catch(complain);
    return () => control.abort();
  }, [key, latest]);
  return state.key === key ? state : {};
}

/**
 * An object in the browser's storage, and a way to change some of its keys. Every tab follows it,
 * and a change leaves the other keys as they then are.
 */
export function useStored<T extends object>(
  key: string,
  usual: T,
): [T, (part: Partial<T>) => void] {
  const latest = useLatest(() => ({ ...usual, ...load<Partial<T>>(key) }));
  const [value, setValue] = useState(latest.current);
  useLayoutEffect(() => {
    const follow = (event: Event) => {
      const changed = event instanceof StorageEvent ? event.key : (event as CustomEvent).detail;
      if (changed === PREFIX + key) setValue(latest.current());
    };
    for (const type of ["storage", "stored"]) addEventListener(type, follow);
    return () => ["storage", "stored"].forEach((type) => removeEventListener(type, follow));
  }, [key, latest]);
  return [value, (part) => store(key, { ...latest.current(), ...part })];
}

/**
 * Runs what a button starts, and keeps its failure to show until `cause` changes. Leaving the
 * screen aborts `signal`.
 */
export function useAction(cause?: unknown) {
  const [busy, setBusy] = useState(false);
  const [trouble, setTrouble] = useState("");
  useLayoutEffect(() => setTrouble(""), [cause]);
  const [screen] = useState(() => new AbortController());
  useLayoutEffect(() => () => screen.abort(), [screen]);
  const run = (action: (signal: AbortSignal) => Promise<void>) => {
    setBusy(true);
    setTrouble("");
    action(screen.signal)
      .catch((error: unknown) => setTrouble(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { run, busy, trouble };
}

/** Keys that work anywhere, except while something is being typed or chosen. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useLatest(actions);
  // Before the next paint, or a key that is pressed at once would be missed.
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const field =
        event.target instanceof Element && event.target.closest("input,textarea,select");
      const idle = field instanceof HTMLInputElement && field.name === "move" && field.value === "";
      if (field && !(idle && event.key.length > 1)) return;
      const action = latest.current[event.key.length > 1 ? event.key : event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [latest]);
}
