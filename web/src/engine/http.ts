import { type Engine, engineOver, Unavailable } from "./engine";

export interface Credentials {
  token(): string;
  /** Settles once there is a new token to try. */
  renew(reason: string): Promise<void>;
}

/** Null for what is not JSON, such as a proxy's page of errors. */
function parse<Answer>(text: string): Answer | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** The engine behind `hunch serve`. */
export function httpEngine(credentials: Credentials): Engine {
  async function call<Answer>(name: string, body?: object, signal?: AbortSignal): Promise<Answer> {
    const token = credentials.token();
    let response: Response;
    let text: string;
    try {
      response = await fetch(`api/v1/${name}`, {
        method: body ? "POST" : "GET",
        headers: {
          "Content-Type": "application/json",
          ...(token && { Authorization: `Bearer ${token}` }),
        },
        body: body && JSON.stringify(body),
        signal,
      });
      text = await response.text();
    } catch {
      throw new Unavailable("Hunch's server does not answer; start it again with ./run play");
    }
    const answer = parse<Answer & { error?: string }>(text);
    if (response.ok && answer) return answer;
    const reason =
      answer?.error ?? `Hunch's server gave no proper answer (status ${response.status})`;
    if (!answer || [429, 500, 503, 504].includes(response.status)) throw new Unavailable(reason);
    if (response.status !== 401) throw new Error(reason);
    await credentials.renew(token ? reason : "");
    return call(name, body, signal);
  }

  return engineOver(call);
}
