// Finished reviews, kept in the browser. Any of them can be made again, so a store that is full or
// refused costs only time.
import { type DBSchema, openDB } from "idb";
import type { Engine } from "../engine/engine";
import type { Catalogue, Review, ReviewRequest } from "../engine/types";

/** Raise it when a review's keys change their meaning. */
const FORMAT = 1;
const MOST_KEPT = 2000;

interface Schema extends DBSchema {
  reviews: { key: string; value: { review: Review; time: number }; indexes: { time: number } };
}

let opened: ReturnType<typeof open> | undefined;

async function open() {
  return openDB<Schema>("hunch-reviews", 1, {
    upgrade: (database) => database.createObjectStore("reviews").createIndex("time", "time"),
  });
}

async function find(key: string): Promise<Review | undefined> {
  return (await (await (opened ??= open())).get("reviews", key))?.review;
}

async function keep(key: string, review: Review): Promise<void> {
  const { store, done } = (await (opened ??= open())).transaction("reviews", "readwrite");
  const write = async () => {
    await store.put({ review, time: Date.now() }, key);
    if ((await store.count()) > MOST_KEPT) await (await store.index("time").openCursor())?.delete();
  };
  await Promise.all([write(), done]);
}

/** Those that the browser would not take, until the page closes. */
const unsaved = new Map<string, Review>();

export async function reviewOnce(
  { engine, catalogue }: { engine: Engine; catalogue: Catalogue },
  request: ReviewRequest,
  signal: AbortSignal,
  onPartial?: (review: Review) => void,
): Promise<Review> {
  const models = catalogue.models.map(({ hash }) => hash);
  const key = JSON.stringify([FORMAT, catalogue.judge.name, models, request]);
  const known = unsaved.get(key) ?? (await find(key).catch(() => undefined));
  if (known) return known;
  const review = await engine.review(request, signal, onPartial);
  if (review.judge.name === catalogue.judge.name)
    await keep(key, review).catch(() => unsaved.set(key, review));
  return review;
}
