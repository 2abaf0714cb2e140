// The console's Browser panel: pairing, the shared tabs, and the saved flows.

import {
  api,
  badge,
  button,
  card,
  confirm,
  empty,
  fill,
  h,
  header,
  sync,
  toast,
} from "/console/kit.js";
import { flowsCard } from "./flows.js";

const REFUSALS = {
  wrong_origin: "Something that is not the extension tried to connect, and was refused.",
  wrong_secret: "A browser tried to connect with a wrong or old code, and was refused.",
  protocol_mismatch:
    "The extension does not match this version of Roomtone. Reload it in the browser.",
};

export default function mount(root, panel) {
  let code = null; // Only while the user has asked to see it.
  const [companion, flows] = [h("div.stack"), flowsCard()];
  fill(
    root,
    header("Browser", "It can read and work in the tabs that you share, and in no others."),
    companion,
    flows.element,
  );

  const { refresh } = sync("companion", async () => {
    if (root.hidden) return;
    const [status, saved] = await Promise.all([api.get("companion"), api.find("flows")]);
    if (status.connected || status.relay === "off") code = null;
    fill(
      companion,
      status.relay === "off"
        ? invitation()
        : [connectionCard(status), status.connected && tabsCard(status)],
    );
    flows.show(saved);
  });
  panel.onOpen(() => {
    code = null;
    refresh();
  });

  async function showCode(route) {
    ({ code } = await api.post(route));
    await refresh();
  }

  function invitation() {
    const pair = button("Pair a browser", () => showCode("companion/pair"), { kind: "primary" });
    return empty(
      "browser",
      "No browser is paired",
      "Until you pair one, nothing listens for it.",
      pair,
    );
  }

  function connectionCard(status) {
    async function rotate() {
      const sure = await confirm(
        "Change the code?",
        "Every tab is unshared until you pair again.",
        "Change",
      );
      if (sure) await showCode("companion/rotate");
    }
    async function unpair() {
      const sure = await confirm(
        "Unpair?",
        "Every tab is unshared, and the relay stops.",
        "Unpair",
      );
      if (sure) await api.post("companion/unpair");
    }
    const running = status.relay === "running";
    return card(
      "Connection",
      h(
        "div.row",
        badge(
          running ? `Relay on port ${status.port}` : "Relay not running",
          running ? "good" : "bad",
        ),
        badge(
          status.connected ? "Extension connected" : "Extension not connected",
          status.connected ? "good" : "warn",
        ),
        h("span.grow"),
        !status.connected &&
          !code &&
          button("Show code", () => showCode("companion/pair"), { kind: "primary" }),
        button("Change code", rotate),
        button("Unpair", unpair, { kind: "danger" }),
      ),
      [status.problem, REFUSALS[status.refused]].map((text) => text && h("p.trouble", text)),
      code && instructions(status.extension_folder, code),
    );
  }
}

function instructions(folder, code) {
  const load = "At chrome://extensions, turn on Developer mode and load this folder unpacked.";
  const paste = "Click the Roomtone button in the toolbar, and paste this. Keep it to yourself.";
  return h(
    "ol",
    h("li", load, copyable("Folder", folder)),
    h("li", paste, copyable("Pairing code", code)),
  );
}

function copyable(label, value) {
  async function copy() {
    await navigator.clipboard.writeText(value);
    toast("Copied.");
  }
  const text = h("input.grow", {
    readonly: true,
    value,
    "aria-label": label,
    onfocus: () => text.select(),
  });
  return h("div.row", text, button("Copy", copy));
}

function tabsCard({ tabs, chosen, flows }) {
  const paused = chosen !== null && !tabs.some(({ id }) => id === chosen);
  const row = ({ id, title, url }) =>
    h(
      "li",
      h("div.grow", h("p", title), h("small", url)),
      id in flows && badge(`Running ${flows[id]}`, "accent"),
      id === chosen && tabs.length > 1 && badge("Current", "good"),
      button("Stop sharing", () => api.delete(`companion/tabs/${id}`)),
    );
  return card(
    "Shared tabs",
    tabs.length > 0 && h("ul.list", tabs.map(row)),
    paused &&
      h(
        "p.muted",
        "The current tab is paused, because it has moved to a site that you have not shared.",
      ),
    chosen === null && h("p.muted", "None. Click the Roomtone button in a tab to share it."),
  );
}
