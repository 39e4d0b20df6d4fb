// Calls to the service. Every failure becomes a message that says what to do.

const TIME_LIMIT_SECONDS = 20;

/** The service wants a token. */
export class Locked extends Error {}

/** The same request may work later. */
export class Unavailable extends Error {}

export const rememberToken = (token) => sessionStorage.setItem("token", token.trim());

export async function get(path, parameters = [], signal = undefined) {
  const { status, ok, reply } = await send(`${path}?${new URLSearchParams(parameters)}`, signal);
  if (ok) return reply;
  if (status === 401) {
    const tried = sessionStorage.getItem("token");
    sessionStorage.removeItem("token");
    throw new Locked(tried ? "Not accepted. Check the token and try again." : "Enter the access token.");
  }
  if (status >= 500) throw new Unavailable(`The service cannot search just now: ${reply.detail}`);
  throw new Error(reply.detail);
}

async function send(url, superseded) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), 1000 * TIME_LIMIT_SECONDS);
  const signal = AbortSignal.any([deadline.signal, superseded].filter(Boolean));
  try {
    const response = await fetch(url, { headers: credentials(), signal });
    const isJson = response.headers.get("content-type")?.includes("json"); // a proxy's error is not
    const reply = isJson ? await response.json() : { detail: `HTTP ${response.status}` };
    return { status: response.status, ok: response.ok && isJson, reply };
  } catch {
    const what = signal.aborted ? `did not answer in ${TIME_LIMIT_SECONDS} seconds` : "cannot be reached";
    throw new Unavailable(`The service ${what}. Check that it is running, then try again.`);
  } finally {
    clearTimeout(timer);
  }
}

/** A header holds bytes, so the token goes as UTF-8. */
function credentials() {
  const token = sessionStorage.getItem("token");
  if (!token) return {};
  return { authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
}
