// The user's games, and all that is made from them. All but the games' texts and their reviews is
// held in memory, and every tab sees the others' changes.
import type { Color, ListedGame } from "../engine/types";
import { COLORS } from "../ui/format";
import { type Change, type LibraryGame, put, type Records, type Shelf } from "./records";
import { Store } from "./store";

const HELD = ["games", "schedules", "repertoires", "accounts", "opponents"] as const;
type Held = (typeof HELD)[number];

const isHeld = (shelf: Shelf): shelf is Held => HELD.includes(shelf as Held);

export function sideOf(game: Pick<ListedGame, Color>, names: string[]): Color | null {
  const lower = new Set(names.map((name) => name.toLowerCase()));
  return COLORS.find((color) => lower.has(game[color].name.toLowerCase())) ?? null;
}

export class Library {
  readonly games = new Map<string, Records["games"]>();
  readonly schedules = new Map<string, Records["schedules"]>();
  readonly repertoires = new Map<string, Records["repertoires"]>();
  readonly accounts = new Map<string, Records["accounts"]>();
  readonly opponents = new Map<string, Records["opponents"]>();
  readonly store = new Store();

  private readonly listeners = new Set<() => void>();
  private readonly tabs = new BroadcastChannel("hunch-library");
  private sorted?: LibraryGame[];

  static async open(): Promise<Library> {
    const library = new Library();
    library.tabs.addEventListener("message", ({ data }) => library.hold(data));
    for (const shelf of HELD) {
      // The store says what is wrong, and Play works without it.
      const records = await library.store.all(shelf).catch(() => []);
      library.hold(records.map((record) => put(shelf, record)));
    }
    addEventListener("beforeunload", (event) => {
      if (library.store.trouble && library.games.size + library.repertoires.size > 0)
        event.preventDefault();
    });
    return library;
  }

  /** Returns what ends the subscription. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The changes show at once. It tells whether they will outlast the page. */
  async change(...changes: Change[]): Promise<boolean> {
    return this.changeAll(changes);
  }

  /** The same for more changes than a call takes arguments. */
  async changeAll(changes: Change[]): Promise<boolean> {
    const written = this.store.write(changes);
    const held = changes.filter(({ shelf }) => isHeld(shelf));
    this.hold(held);
    const stored = await written;
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has none.
    if (stored) this.tabs.postMessage(held);
    this.hold([]);
    return stored;
  }

  /** Newest first. A game without a date goes by when it was added. */
  get newestFirst(): LibraryGame[] {
    return (this.sorted ??= [...this.games.values()].toSorted(
      (a, b) => (b.time ?? b.added) - (a.time ?? a.added) || b.added - a.added,
    ));
  }

  /** The names under which the user has played. */
  get ownNames(): string[] {
    const names = this.newestFirst.flatMap((game) => (game.own ? game[game.own].name : []));
    return [...new Set(names)].filter((name) => name !== "White" && name !== "Black");
  }

  /** A game that is there already stays as it is, unless its side was not known. */
  async addGames(
    listed: ListedGame[],
    ownSide: (game: ListedGame) => Color | null,
  ): Promise<{ added: number; stored: boolean }> {
    const now = Date.now() / 1000;
    const changes: Change[] = [];
    const added = new Set<string>();
    for (const [index, each] of listed.entries()) {
      const { game: _number, pgn, ...facts } = each;
      const known = this.games.get(each.id);
      const own = ownSide(each);
      if (known && own && !known.own) changes.push(put("games", { ...known, own }));
      if (known || added.has(each.id)) continue;
      added.add(each.id);
      // Games without a date keep the order of their file.
      changes.push(put("games", { ...facts, own, added: now - index / 1e6 }));
      changes.push(put("texts", { id: each.id, pgn }));
    }
    // Otherwise a browser that is short of room may clear the library.
    if (added.size > 1) void navigator.storage?.persist();
    return { added: added.size, stored: await this.changeAll(changes) };
  }

  async changeGames(ids: string[], part: (game: LibraryGame) => Partial<LibraryGame>) {
    const games = ids.flatMap((id) => this.games.get(id) ?? []);
    await this.changeAll(games.map((game) => put("games", { ...game, ...part(game) })));
  }

  async removeGames(ids: string[]): Promise<void> {
    const shelves = ["games", "texts", "reviews"] as const;
    await this.changeAll(ids.flatMap((id) => shelves.map((shelf) => ({ shelf, id }))));
  }

  async pgnOf(id: string): Promise<string> {
    const text = await this.store.get("texts", id);
    if (!text) throw new Error("the library no longer has this game");
    return text.pgn;
  }

  private hold(changes: Change[]): void {
    for (const { shelf, id, record } of changes) {
      const records: Map<string, unknown> = this[shelf as Held];
      if (record) records.set(id, record);
      else records.delete(id);
      if (shelf === "games") this.sorted = undefined;
    }
    for (const listener of this.listeners) listener();
  }
}
