// What is wrong now, what is downloading, and every plugin.

import { api, badge, card, fill, h, header, icon, keyed, onStatus, plural, sync } from "../kit.js";

const STATES = { failed: ["Failed", "bad"], disabled: ["Off"], ok: ["On", "good"] };

export default function mount(root, panel) {
  const [problems, downloads, plugins] = [
    h("ul.card.list"),
    h("ul.card.list"),
    h("ul.list.plugins"),
  ];
  const tally = h("span");
  const showProblems = keyed(problems, ([part]) => part, problem);
  const showDownloads = keyed(downloads, ([name]) => name, download);
  const showPlugins = keyed(plugins, ({ name }) => name, plugin);
  fill(
    root,
    header("Health", "The microphone, the engines and the plugins."),
    problems,
    downloads,
    card(tally, plugins),
  );

  onStatus((status) => {
    const wrong = Object.entries(status.problems);
    panel.badge(wrong.length);
    showProblems(wrong.length ? wrong : [[""]]);
    showDownloads(Object.entries(status.downloads));
    downloads.hidden = !downloads.children.length;
  });
  sync("health", async () => {
    const found = await api.get("plugins");
    const order = Object.keys(STATES);
    fill(tally, plural(found.length, "plugin"));
    showPlugins(found.sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state)));
  });
}

function problem([part, reason]) {
  if (!part)
    return h("li", h("span.emblem.good", icon("check")), h("strong", "Everything is working"));
  return h(
    "li",
    h("span.emblem.bad", icon("alert")),
    h("div", h("strong.part", part), h("p.muted", reason)),
  );
}

function download([name, share]) {
  return h(
    "li",
    h("p.grow", `Downloading ${name}`),
    h("progress", { value: share, "aria-label": name }),
  );
}

function plugin({ name, source, hooks, state, reason }) {
  const offers = hooks.map((hook) => hook.replace("register_", "").replaceAll("_", " ")).join(", ");
  const words = h(
    "div.grow",
    h("strong", name),
    " ",
    h("small", source),
    h("p.muted", reason || offers),
  );
  return h("li", words, badge(...STATES[state]));
}
