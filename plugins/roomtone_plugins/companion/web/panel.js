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

const CHANGES = ["companion", "flow_started", "flow_step", "flow_done", "erased"];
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

  const { refresh } = sync(CHANGES, async () => {
    if (root.hidden) return;
    const [status, saved] = await Promise.all([api.get("companion"), api.find("flows")]);
    if (status.connected || status.relay === "off") code = null;
    // It may have been changed in another window, or in a terminal.
    if (code) {
      const current = await api.find("companion/code");
      code &&= current?.code;
    }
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
        h(
          "div.row.actions",
          !status.connected &&
            !code &&
            button("Show code", () => showCode("companion/pair"), { kind: "primary" }),
          button("Change code", rotate),
          button("Unpair", unpair, { kind: "danger" }),
        ),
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

function tabsCard({ tabs, paused, chosen, flows }) {
  const all = [...tabs, ...paused.map(whilePaused)];
  const row = ({ id, title, url, sites }) =>
    h(
      "li",
      h("div.grow", h("p", title), h("small", url)),
      h(
        "div.row",
        sites && badge("Paused", "warn"),
        id in flows && badge(`Running ${flows[id]}`, "accent"),
        id === chosen && all.length > 1 && badge("Current", "good"),
        // Its name keeps the focus from passing to the next tab's button when this row goes.
        button("Stop sharing", () => api.delete(`companion/tabs/${id}`), { name: `tab-${id}` }),
      ),
    );
  return card(
    "Shared tabs",
    all.length
      ? h("ul.list", { "aria-label": "Shared tabs" }, all.map(row))
      : h("p.muted", "None. Click the Roomtone button in a tab to share it."),
  );
}

function whilePaused({ id, sites }) {
  const title = "A tab that has moved to a site that you have not shared";
  return { id, sites, title, url: `It is shared again if it returns to ${sites.join(" or ")}.` };
}
