// The library's database. What the browser will not take stays in memory, and is offered again.
import { type IDBPDatabase, openDB } from "idb";
import { type Change, FORMAT, type Records, type Shelf, SHELVES } from "./records";

function reasonOf(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "VersionError") return "The library in this browser is from a newer Hunch";
  return name === "QuotaExceededError"
    ? "This browser’s storage is full"
    : "This browser refuses to store the library";
}

async function open(): Promise<IDBPDatabase> {
  const database = await openDB("hunch-library", FORMAT, {
    upgrade(made) {
      for (const shelf of SHELVES) made.createObjectStore(shelf, { keyPath: "id" });
    },
    blocking: () => database.close(),
  });
  return database;
}

const keyOf = ({ shelf, id }: Pick<Change, "shelf" | "id">) => `${shelf} ${id}`;

export class Store {
  private readonly database = open();
  private readonly unsaved = new Map<string, Change>();
  private readonly refused = new Set<string>();
  private reason = "";
  private writing: Promise<unknown> = Promise.resolve();

  /** Why some of the library will not outlast the page. Empty if all of it will. */
  get trouble(): string {
    return this.refused.size > 0 ? this.reason : "";
  }

  async all<Name extends Shelf>(shelf: Name): Promise<Records[Name][]> {
    const stored = await this.read((database) => database.getAll(shelf));
    const changed = [...this.unsaved.values()].filter((change) => change.shelf === shelf);
    return [
      ...(stored ?? []).filter(({ id }) => !this.unsaved.has(keyOf({ shelf, id }))),
      ...changed.flatMap(({ record }) => record ?? []),
    ];
  }

  async get<Name extends Shelf>(shelf: Name, id: string): Promise<Records[Name] | undefined> {
    const change = this.unsaved.get(keyOf({ shelf, id }));
    if (change) return change.record as Records[Name] | undefined;
    return this.read((database) => database.get(shelf, id));
  }

  /** All of the changes are stored, or none. It tells which. */
  write(changes: Change[]): Promise<boolean> {
    for (const change of changes) this.unsaved.set(keyOf(change), change);
    const written = this.writing.then(async () => {
      const stored = await this.commit(changes);
      const backlog = [...this.refused].flatMap((key) => this.unsaved.get(key) ?? []);
      if (stored && backlog.length > 0) await this.commit(backlog);
      return stored;
    });
    this.writing = written;
    return written;
  }

  /** A database that does not open is as if empty. One that opens and cannot be read fails. */
  private async read<T>(query: (database: IDBPDatabase) => Promise<T>): Promise<T | undefined> {
    const complain = (error: unknown) => {
      this.reason = reasonOf(error);
      this.refused.add("the database");
    };
    const database = await this.database.catch(complain);
    if (!database) return undefined;
    return query(database).catch((error: unknown) => {
      complain(error);
      throw error;
    });
  }

  private async commit(changes: Change[]): Promise<boolean> {
    try {
      const transaction = (await this.database).transaction(SHELVES, "readwrite");
      const requests = changes.map(async ({ shelf, id, record }) => {
        const records = transaction.objectStore(shelf);
        await (record ? records.put(record) : records.delete(id));
      });
      await Promise.all([...requests, transaction.done]).catch((error: unknown) => {
        // A request that throws at once does not end the transaction.
        if (!transaction.error) transaction.abort();
        throw error;
      });
    } catch (error) {
      this.reason = reasonOf(error);
      for (const change of changes) this.refused.add(keyOf(change));
      return false;
    }
    for (const change of changes) {
      this.refused.delete(keyOf(change));
      if (this.unsaved.get(keyOf(change)) === change) this.unsaved.delete(keyOf(change));
    }
    return true;
  }
}
