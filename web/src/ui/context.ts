import { createContext } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/engine";
import type { Catalogue } from "../engine/types";
import type { Library } from "../library/library";

export interface Services {
  engine: Engine;
  catalogue: Catalogue;
  library: Library;
  /** Asks the engine for its catalogue again. */
  refresh: () => Promise<void>;
}

export const Hunch = createContext<Services | null>(null);

export function useHunch(): Services {
  const hunch = useContext(Hunch);
  if (!hunch) throw new Error("there is no engine above this component");
  return hunch;
}

/** The library, for a component that is drawn again whenever it changes. */
export function useLibrary(): Library {
  const { library } = useHunch();
  const [, redraw] = useState({});
  useLayoutEffect(() => library.subscribe(() => redraw({})), [library]);
  return library;
}
