// The connection to Roomtone's relay. Each side proves that it holds the secret without sending
// it, so another program that takes the port learns nothing and is not obeyed.

const PROTOCOL = 1;
const REFUSED = 4000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
// Chrome ends a worker after 30 s without a message. WebSocket pings do not count.
const HEARTBEAT_MS = 20_000;
const HMAC = { name: "HMAC", hash: "SHA-256" };

const encode = (text) => new TextEncoder().encode(text);
const toBase64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** The port and secret in a pairing code, however it was spaced or cased, or null. */
export function parseCode(code) {
  const parts = /^(\d{1,5})-([0-9a-f]{64})$/.exec(code.replace(/\s/g, "").toLowerCase());
  return parts && Number(parts[1]) <= 65535 ? { port: Number(parts[1]), secret: parts[2] } : null;
}

export class Link {
  connected = false;
  #pairing;
  #listener;
  #socket = null;
  #retry = null;
  #retryMs = FIRST_RETRY_MS;

  /** `listener` has `connected(welcome)`, `received(message)`, `lost()` and `refused(reason)`. */
  constructor(pairing, listener) {
    this.#pairing = pairing;
    this.#listener = listener;
  }

  /** Connect now unless it is connected, and again whenever the connection is lost. */
  open() {
    if (this.#socket) return;
    clearTimeout(this.#retry);
    const socket = (this.#socket = new WebSocket(`ws://127.0.0.1:${this.#pairing.port}/`));
    const inbox = new ReadableStream({
      start(queue) {
        socket.onmessage = ({ data }) => queue.enqueue(data);
      },
    }).getReader();
    const next = async () => JSON.parse((await inbox.read()).value);
    const heartbeat = setInterval(() => this.send({ type: "heartbeat" }), HEARTBEAT_MS);

    socket.onclose = ({ code, reason }) => {
      clearInterval(heartbeat);
      if (this.#socket === socket) this.#closed(code === REFUSED ? reason : null);
    };
    this.#converse(socket, next).catch(() => socket.close());
  }

  close() {
    clearTimeout(this.#retry);
    this.#socket?.close();
    this.#socket = null;
    this.connected = false;
  }

  send(message) {
    if (this.connected) this.#socket.send(JSON.stringify(message));
  }

  async #converse(socket, next) {
    const { port, secret } = this.#pairing;
    const key = await crypto.subtle.importKey("raw", encode(secret), HMAC, false, [
      "sign",
      "verify",
    ]);
    const ours = crypto.randomUUID();
    const { challenge: theirs } = await next();
    const proof = await crypto.subtle.sign(HMAC, key, encode(`extension ${port} ${theirs}`));
    socket.send(JSON.stringify({ protocol: PROTOCOL, proof: toBase64(proof), challenge: ours }));

    const welcome = await next();
    const claim = encode(`relay ${port} ${ours}`);
    const genuine = await crypto.subtle.verify(HMAC, key, fromBase64(welcome.proof), claim);
    if (!genuine || this.#socket !== socket) return socket.close();
    this.connected = true;
    this.#retryMs = FIRST_RETRY_MS;
    this.#listener.connected(welcome);
    for (let message = await next(); this.#socket === socket; message = await next()) {
      this.#listener.received(message);
    }
  }

  #closed(refusal) {
    const wasConnected = this.connected;
    this.close();
    if (refusal) return this.#listener.refused(refusal);
    this.#retry = setTimeout(() => this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    if (wasConnected) this.#listener.lost();
  }
}
