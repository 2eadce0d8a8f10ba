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

/** The parts of the address after `#/`. */
export function useRoute(landing: () => string): string[] {
  const [hash, setHash] = useState(() => {
    if (location.hash.length < 3) history.replaceState(null, "", `#/${landing()}`);
    return location.hash;
  });
  useLayoutEffect(() => {
    const follow = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return hash.slice(2).split("/");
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

/** Runs what a button starts, and keeps its failure to show. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [trouble, setTrouble] = useState("");
  const run = (action: () => Promise<void>) => {
    setBusy(true);
    setTrouble("");
    action()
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
