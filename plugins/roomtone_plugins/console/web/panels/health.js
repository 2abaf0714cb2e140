// What is wrong now, what is downloading, and every plugin.

import {
  api,
  badge,
  capitalised,
  card,
  fill,
  h,
  header,
  icon,
  keyed,
  onStatus,
  plural,
  sync,
} from "../kit.js";

const STATES = { failed: ["Failed", "bad"], disabled: ["Off"], ok: ["On", "good"] };
/** A part's name may have a word before it, as in "remote tts" or "kitchen audio". */
const ENGINES = {
  llm: "language model",
  tts: "voice",
  stt: "speech recognition",
  vad: "speech detection",
  echo: "echo cancelling",
  meaning: "sentence encoder",
};
const IN_SETTINGS = /\b(llm|tts|audio|microphone|speaker)$|^(home|calendar|music)\b/;
const MEANWHILE = {
  llm: "Timers, lists and the other skills still work. This clears by itself when the model answers.",
  "remote tts": "The local voice speaks meanwhile. This clears by itself when the other answers.",
  "remote stt": "The local recogniser is used meanwhile.",
};
const OFFLINE = ["Roomtone", "It is not answering, so nothing is known of its parts."];

export default function mount(root, panel) {
  const [problems, downloads, plugins] = [
    h("ul.card.list.problems", { "aria-live": "polite" }),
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
    const wrong = status.state === "offline" ? [OFFLINE] : Object.entries(status.problems);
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
  const title = capitalised(part.replace(/\w+$/, (word) => ENGINES[word] ?? word));
  return h(
    "li",
    h("span.emblem.bad", icon("alert")),
    h("div.grow", h("strong", title), h("p", reason), h("p.muted", MEANWHILE[part])),
    IN_SETTINGS.test(part) && h("a.button", { href: "#/settings" }, "Open Settings"),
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
