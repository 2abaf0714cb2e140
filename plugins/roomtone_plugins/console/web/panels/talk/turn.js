// One turn: what was heard, what was understood, and what came of it.

import { badge, button, h, icon } from "../../kit.js";
import { duration, UNANSWERED } from "../../kit/words.js";
import { callWords } from "./call.js";
import { teach } from "./lessons.js";

const CALLS = {
  running: ["circle", "running"],
  done: ["check", "done"],
  failed: ["alert", "failed"],
  unconfirmed: ["lock", "needs a yes"],
  incomplete: ["chat", "needs a detail"],
};
/** A skill needs no line of its own, since its call is shown. */
const TAKERS = {
  model: "Passed to the language model",
  answer: "Taken as the answer to its question",
  stop: "Taken as “stop”",
  nothing: "No skill was sure of this",
};
const FENCED = /^ *```.*\n([\s\S]*?)(?:\n *``` *$|(?![\s\S]))/m;
const STAGES = {
  endpoint_ms: "Waiting for the end of speech",
  recognise_ms: "Recognising",
  answer_ms: "Answering",
  synthesise_ms: "Synthesising",
  first_audio_ms: "Until the first sound",
  total_ms: "Until the end",
};

export function turn({ heard, meaning, by, reply, calls, lapsed, outcome, error, ...entry }) {
  const teaching = { kind: "quiet", icon: "pencil", "aria-label": `Teach what “${heard}” means` };
  return h(
    "article.turn",
    heard && h("p.bubble.mine", heard),
    meaning && remark("pencil", `You taught it that this means “${meaning}”`),
    heard && TAKERS[by] && remark("chat", TAKERS[by]),
    calls.map(call),
    reply &&
      h("div.bubble", { class: outcome === "announced" ? "announced" : null }, written(reply)),
    !outcome && !reply && thinking(),
    lapsed && remark("close", UNANSWERED),
    error && error !== reply && h("p.failure", icon("alert"), error),
    h(
      "div.foot",
      footnote(entry, outcome),
      heard && button("Teach", () => teach(heard, meaning), teaching),
    ),
  );
}

/** The reply as plain text, with each fenced block set apart. Nothing in it is markup. */
function written(text) {
  return text
    .split(FENCED)
    .map((part, index) => (index % 2 ? h("pre", part) : part.replace(/^\n+|\n+$/g, "")));
}

function thinking() {
  return h("p.bubble.typing", { role: "img", "aria-label": "Thinking" }, h("i"), h("i"), h("i"));
}

function remark(iconName, text) {
  return h("p.call", icon(iconName), h("span", text));
}

function call(made) {
  const [mark, state] = CALLS[made.state];
  return h(
    "p.call",
    { "data-state": made.state },
    icon(mark),
    h("span.unseen", `Tool call, ${state}:`),
    callWords(made),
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
