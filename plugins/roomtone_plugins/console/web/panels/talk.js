// The transcript of every channel, and a box to type in.

import {
  api,
  badge,
  button,
  composer,
  empty,
  fill,
  h,
  icon,
  keyed,
  log,
  onStatus,
  sync,
} from "../kit.js";
import { capitalised, duration } from "../kit/words.js";

const CHANGES = ["heard", "reply", "spoken", "tool_call", "tool_result", "turn_done", "erased"];
const EXAMPLES = [
  "What time is it?",
  "Set a timer for five minutes",
  "Add milk to the shopping list",
];
const MARKS = { running: "circle", done: "check", failed: "alert", unconfirmed: "lock" };
const STAGES = {
  endpoint_ms: "Waiting for the end of speech",
  recognise_ms: "Recognising",
  answer_ms: "Answering",
  synthesise_ms: "Synthesising",
  first_audio_ms: "Until the first sound",
  total_ms: "Until the end",
};

export default function mount(root, panel) {
  const tell = (text) => api.post("tell", { text });
  const turns = h("div.turns");
  const show = keyed(turns, (entry) => `${entry.at} ${entry.turn}`, turn);
  const name = h("span");
  const welcome = h(
    "div.welcome",
    { hidden: true },
    empty("chat", "Nothing said yet", "Say “", name, "” and ask, or type below."),
    h(
      "div.row",
      EXAMPLES.map((text) => button(text, () => tell(text))),
    ),
  );
  const box = composer("Type a request", tell);
  fill(root, h("h1.unseen", "Talk"), log("Transcript", welcome, turns), box);

  sync(CHANGES, async () => {
    const entries = await api.get("console/transcript");
    welcome.hidden = entries.length > 0;
    show(entries);
  });
  onStatus((status) => (name.textContent = capitalised(status.name)));
  panel.onOpen(
    (path) => path !== null && matchMedia("(pointer: fine)").matches && box.elements.text.focus(),
  );
}

function turn({ heard, reply, calls, outcome, error, ...entry }) {
  return h(
    "article.turn",
    heard && h("p.bubble.mine", heard),
    calls.map(call),
    reply && h("p.bubble", { class: outcome === "announced" ? "announced" : null }, reply),
    !outcome &&
      !reply &&
      h("p.bubble.typing", { "aria-label": "Thinking" }, h("i"), h("i"), h("i")),
    error && error !== reply && h("p.failure", icon("alert"), error),
    outcome && footnote(entry, outcome),
  );
}

function call({ name, arguments: given, state }) {
  const pairs = Object.entries(typeof given === "object" ? (given ?? {}) : { given });
  return h(
    "p.call",
    { "data-state": state },
    icon(MARKS[state]),
    h("span.unseen", `Tool call, ${state}:`),
    h("code", name),
    h("span", pairs.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(", ")),
  );
}

function footnote({ at, channel, times }, outcome) {
  const time = new Date(at * 1000).toLocaleTimeString([], { timeStyle: "short" });
  const took = times.first_audio_ms ?? times.total_ms;
  const line = [
    h("span", time),
    channel !== "room" && badge(channel),
    outcome === "interrupted" && badge("interrupted", "warn"),
  ];
  if (took === undefined) return h("p.footnote", line);
  const stages = Object.entries(STAGES).filter(([key]) => key in times);
  return h(
    "details.timings",
    h("summary.footnote", line, h("span.took", icon("timer"), duration(took))),
    h(
      "dl",
      stages.map(([key, label]) => [h("dt", label), h("dd", duration(times[key]))]),
    ),
  );
}
