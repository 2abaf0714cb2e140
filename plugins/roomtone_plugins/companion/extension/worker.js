// The service worker: joins the browser's events, the popup and the relay to the shared tabs.
// Chrome ends it when it is idle, and runs it again from the top for the next event.

import { Link, parseCode } from "./link.js";
import { Refusal } from "./refusal.js";
import { Requests } from "./requests.js";
import { Shares } from "./shares.js";

const shares = new Shares(report);
const requests = new Requests(shares, (reply) => link?.send(reply));
let link = null;

function connect(pairing) {
  link = new Link(pairing, {
    connected({ console_port: port }) {
      shares.protectConsole(port);
      report();
    },
    received: (message) => requests.handle(message),
    lost() {
      requests.cancelAll();
      report();
    },
    refused: forget,
  });
  link.open();
  // Timers end with the worker. An alarm wakes it, so that it finds a restarted Roomtone.
  chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });
}

/** End the pairing and every share. `refusal` is the relay's reason, if it was the relay's doing. */
async function forget(refusal = null) {
  link?.close();
  link = null;
  await Promise.all([
    shares.endAll(),
    chrome.alarms.clearAll(),
    chrome.storage.local.set({ pairing: null, refusal }),
  ]);
  report();
}

async function report() {
  const listing = await shares.listing();
  link?.send({ type: "tabs", ...listing });
  chrome.runtime.sendMessage({ type: "changed" }).catch(() => {}); // Usually no popup is open.
}

const POPUP_COMMANDS = {
  async state({ tab }) {
    const { refusal } = await chrome.storage.local.get("refusal");
    const { tabs, paused } = await shares.listing();
    const away = paused.map(({ id, sites }) => ({ id, title: `Paused: ${sites.join(", ")}` }));
    const share = shares.get(tab.id);
    return {
      connection: link ? (link.connected ? "connected" : "waiting") : "unpaired",
      refusal,
      sharing: share ? (share.paused ? "paused" : "shared") : "private",
      objection: shares.objection(tab.url)?.message,
      others: [...tabs, ...away].filter(({ id }) => id !== tab.id),
    };
  },

  async pair({ code }) {
    const pairing = parseCode(code);
    if (!pairing) throw new Refusal("invalid_code", "That is not a whole pairing code.");
    await forget();
    await chrome.storage.local.set({ pairing });
    connect(pairing);
  },

  unpair: () => forget(),
  reconnect: () => link?.open(),
  share: ({ tab }) => shares.share(tab.id, new URL(tab.url).origin),
  unshare: ({ tab }) => shares.end(tab.id),
};

async function restore() {
  await shares.restore();
  const { pairing } = await chrome.storage.local.get("pairing");
  if (pairing) connect(pairing);
}

// Listeners must be added at once, but the event that woke the worker has to wait for its state.
const restored = restore();
const on = (event, handle) =>
  event.addListener((...details) => void restored.then(() => handle(...details)));

on(chrome.runtime.onStartup, () => link?.open());
on(chrome.alarms.onAlarm, () => link?.open());
on(chrome.debugger.onEvent, ({ tabId }, ...event) => shares.get(tabId)?.observe(...event));
on(chrome.debugger.onDetach, ({ tabId }, reason) => shares.detached(tabId, reason));
on(chrome.tabs.onRemoved, (id) => shares.end(id, "tab_closed"));
on(chrome.tabs.onUpdated, (id, change) => shares.tabChanged(id, change));
on(chrome.tabs.onActivated, ({ tabId }) => shares.choose(tabId));
on(chrome.windows.onFocusChanged, async (windowId) => {
  const [tab] = await chrome.tabs.query({ active: true, windowId });
  shares.choose(tab?.id);
});

chrome.runtime.onMessage.addListener((message, _sender, respond) => {
  restored
    .then(() => POPUP_COMMANDS[message.type](message))
    .then(
      (value) => respond({ value }),
      (error) => respond({ problem: Refusal.from(error).message }),
    );
  return true; // The answer comes later.
});
