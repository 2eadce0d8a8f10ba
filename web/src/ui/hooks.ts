import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf, retryWhileUnavailable } from "../engine/engine";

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

/** Runs what a button starts, and keeps its failure to show. Leaving the screen aborts `signal`. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [trouble, setTrouble] = useState("");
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
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const field =
        event.target instanceof Element && event.target.closest("input,textarea,select");
      const idle = field instanceof HTMLInputElement && field.name === "move" && field.value === "";
      if (field && !(idle && event.key.length > 1)) return;
      const action = latest.current[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [latest]);
}
