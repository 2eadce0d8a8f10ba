// The site's service worker. The network comes first, so a new version needs no step of its own.

interface ExtendableEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent extends ExtendableEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const FILES = [
  "./",
  "index.html",
  "app.js",
  "style.css",
  "icon.svg",
  "licences.txt",
  "hunch.wasm",
  "stockfish/stockfish.js",
  "stockfish/stockfish.wasm",
];
const urls = FILES.map((file) => new URL(file, location.href).href);
const opened = () => caches.open(`hunch ${location.pathname}`);

async function newest(event: FetchEvent, url: string): Promise<Response> {
  const cache = await opened();
  const fetched = await fetch(url, { cache: "no-cache" }).catch(() => Response.error());
  if (fetched.ok) event.waitUntil(cache.put(url, fetched.clone()));
  const response = fetched.ok ? fetched : await cache.match(url);
  // A copy has no address of its own. A page may not be answered with the end of a redirection,
  // and a worker would lose the part of its address after the "#".
  return response ? new Response(response.body, response) : fetched;
}

addEventListener("install", (event) =>
  (event as ExtendableEvent).waitUntil(opened().then((cache) => cache.addAll(urls))),
);

addEventListener("fetch", (plain) => {
  const event = plain as FetchEvent;
  const url = event.request.url.replace(/[?#].*/, "");
  if (urls.includes(url)) event.respondWith(newest(event, url));
});
