// Puts the page together.

import { api, ApiError, takeToken } from "../kit/api.js";
import { toast, toasts } from "../kit/dialogs.js";
import { fill, h } from "../kit/dom.js";
import { connect, onConnection } from "../kit/live.js";
import { empty } from "../kit/parts.js";
import { asks, reminders, showNotices } from "./cards.js";
import { menu, mountPanels, stage } from "./panels.js";
import { presence } from "./presence.js";

const RETRY_MS = 2000;

/** Shows the console, or else why it cannot be shown yet. */
async function start() {
  try {
    show(await api.get("console/panels"));
  } catch (error) {
    if (error.status === 401) return lockOut();
    fill(document.body, empty("plug", error.message, "Start it with ", h("code", "roomtone"), "."));
    setTimeout(start, RETRY_MS);
  }
}

function show(panels) {
  const offline = h(
    "p.offline",
    { role: "alert", hidden: true },
    "Roomtone is not answering. Reconnecting… ",
    h("span", "If it is running, its address may have changed. Open it with “roomtone console”."),
  );
  fill(
    document.body,
    h("aside.sidebar", presence(), menu, reminders()),
    h("div.overlay", toasts, asks()), // Just before the panel, for the keyboard.
    h("div.workspace", offline, stage),
  );
  onConnection((connected) => {
    offline.hidden = connected;
    // A refused WebSocket does not say why.
    if (!connected) api.get("status").catch((error) => error.status === 401 && location.reload());
  });
  showNotices();
  connect();
  mountPanels(panels);
}

function lockOut() {
  const advice = [
    "Run ",
    h("code", "roomtone console"),
    " in a terminal. It opens this page with your key.",
  ];
  fill(document.body, empty("lock", "This tab has no key to Roomtone", advice));
}

// No panel has to catch an error only to show it.
addEventListener("error", ({ error }) => error && toast(error.message, "bad"));
addEventListener("unhandledrejection", (event) => {
  toast(event.reason?.message ?? String(event.reason), "bad");
  if (event.reason instanceof ApiError) event.preventDefault();
});
addEventListener("hashchange", () => takeToken() && location.reload());

takeToken();
start();
