// The assistant's events and status. Each function that listens returns one that stops listening.

import { api } from "./api.js";

const CONNECTED = Symbol();
const DISCONNECTED = Symbol();
const STATUS = Symbol();

const listeners = new Set();
let connected = false;
let status;

/** Call `listener(event)` for events of these names. Some may be missed: see `sync`. */
export function on(names, listener) {
  const entry = { names: [names].flat(), listener };
  listeners.add(entry);
  return () => listeners.delete(entry);
}

/** Call `listener(status)` now, and whenever the status changes: up to ten times a second. */
export function onStatus(listener) {
  if (status) listener(status);
  return on(STATUS, listener);
}

export function onConnection(listener) {
  on(CONNECTED, () => listener(true));
  on(DISCONNECTED, () => listener(false));
}

/**
 * Run `load` now, after each of these events, and after each reconnection, but never twice at once.
 * What it draws from a route is thus always up to date. Returns `{ refresh, stop }`.
 */
export function sync(names, load) {
  let latest = Promise.resolve();
  let waiting = false;
  let stopped = false;

  function refresh() {
    if (waiting) return latest;
    waiting = true;
    latest = latest.then(async () => {
      waiting = false;
      try {
        if (connected && !stopped) await load();
      } catch (error) {
        if (error.status !== 0) reportError(error); // The reconnection will load it again.
      }
    });
    return latest;
  }

  const stopListening = on([CONNECTED, names].flat(), refresh);
  refresh();
  return {
    refresh,
    stop() {
      stopped = true;
      stopListening();
    },
  };
}

export function connect() {
  api.socket("events", {
    onmessage: (event) => announce(event.event, event),
    onopen() {
      connected = true;
      announce(CONNECTED);
    },
    onclose() {
      connected = false;
      announce(DISCONNECTED);
    },
  });
  const onmessage = (next) => announce(STATUS, (status = next));
  // Nothing that it was asking can be answered while it is away.
  const onclose = () =>
    status && onmessage({ ...status, state: "offline", level: 0, cards: {}, confirmations: {} });
  whileVisible(() => api.socket("status", { onmessage, onclose }));
}

/** Run a stream only while the page is visible. `start` returns the function that ends it. */
export function whileVisible(start) {
  let end;
  function follow() {
    end?.();
    end = document.hidden ? null : start();
  }
  document.addEventListener("visibilitychange", follow);
  follow();
}

function announce(name, value) {
  for (const { names, listener } of [...listeners]) {
    try {
      if (names.includes(name)) listener(value);
    } catch (error) {
      reportError(error); // One panel's fault must not cost the others their events.
    }
  }
}
