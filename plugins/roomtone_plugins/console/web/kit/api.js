// The routes under /api, with the token.

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;

export class ApiError extends Error {
  /** `status` is 0 when the assistant could not be reached. */
  constructor(message, status, answer = {}) {
    super(message);
    Object.assign(this, { status, answer });
  }
}

/** Move a token from the address to this tab's storage, so that no bookmark or history holds it. */
export function takeToken() {
  const [route, given] = location.hash.split(/#token=/);
  if (given === undefined) return false;
  sessionStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname + route);
  return true;
}

function token() {
  return encodeURIComponent(sessionStorage.getItem("token") ?? "");
}

async function request(method, route, body, signal) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${route}`, {
    method,
    headers,
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new ApiError("Roomtone is not answering.", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new ApiError(
    answer.detail ?? `Roomtone failed (${response.status}).`,
    response.status,
    answer,
  );
}

async function json(method, route, body) {
  const response = await request(method, route, body);
  return response.status === 204 ? null : response.json();
}

/** Post, and give each JSON line of the answer as it comes. `signal` breaks the request off. */
export async function* postForLines(route, body, signal) {
  const response = await request("POST", route, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** Keep a WebSocket open, whatever happens to the assistant. Returns a function that ends it. */
function socket(route, { onmessage, onopen, onclose }) {
  let current, retry;
  let delay = FIRST_RETRY_MS;

  function connect() {
    current = new WebSocket(`ws://${location.host}/api/${route}`, [
      "roomtone",
      `bearer.${token()}`,
    ]);
    current.onmessage = ({ data }) => onmessage(typeof data === "string" ? JSON.parse(data) : data);
    current.onopen = () => {
      delay = FIRST_RETRY_MS;
      onopen?.();
    };
    current.onclose = () => {
      retry = setTimeout(connect, delay);
      delay = Math.min(delay * 2, SLOWEST_RETRY_MS);
      onclose?.();
    };
  }

  connect();
  return () => {
    clearTimeout(retry);
    current.onclose = current.onmessage = null;
    current.close();
  };
}

export const api = {
  get: (route) => json("GET", route),
  /** As `get`, but null if there is no such thing. */
  find: (route) =>
    json("GET", route).catch((error) => (error.status === 404 ? null : Promise.reject(error))),
  post: (route, body) => json("POST", route, body),
  put: (route, body) => json("PUT", route, body),
  patch: (route, body) => json("PATCH", route, body),
  delete: (route) => json("DELETE", route),
  blob: async (route) => (await request("GET", route)).blob(),
  socket,
};
