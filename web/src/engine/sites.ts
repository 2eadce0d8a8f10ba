// The static site has no server to fetch games for it, so the browser asks the sites itself.

interface LichessExport {
  path: string;
  what: string;
  /** Empty for a single game. */
  player: string;
}

async function get(site: string, url: string, accept: string, signal?: AbortSignal) {
  const response = await fetch(url, { headers: { Accept: accept }, signal }).catch(() => {
    throw new Error(`cannot reach ${site}`);
  });
  if (response.status === 429) throw new Error(`${site} asks for a pause; try again in a minute`);
  if (!response.ok && response.status !== 404)
    throw new Error(`cannot get the games from ${site}: status ${response.status}`);
  return response;
}

export async function fetchFromLichess(
  { path, what, player }: LichessExport,
  signal?: AbortSignal,
): Promise<string> {
  const response = await get(
    "Lichess",
    `https://lichess.org${path}`,
    "application/x-chess-pgn",
    signal,
  );
  if (response.ok) return response.text();
  // Lichess also answers so to a program that it takes for a crawler.
  const account = player ? await fetch(`https://lichess.org/api/user/${player}`) : response;
  throw new Error(
    account.status === 404 ? `Lichess has no ${what}` : `Lichess refused the games of ${what}`,
  );
}

export async function fetchFromChessCom(path: string, name: string, signal?: AbortSignal) {
  const response = await get(
    "chess.com",
    `https://api.chess.com${path}`,
    "application/json",
    signal,
  );
  if (!response.ok) throw new Error(`chess.com has no player '${name}'`);
  return response.text();
}
