// The assistant itself: its face, its state, its microphone, and the buttons that hush it.

import { api } from "../kit/api.js";
import { fill, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { onStatus } from "../kit/live.js";
import { button } from "../kit/parts.js";
import { capitalised } from "../kit/words.js";
import { face } from "./face.js";

const STATES = {
  idle: "Ready",
  offline: "Offline",
  starting: "Starting up",
  listening: "Listening",
  thinking: "Thinking",
  speaking: "Speaking",
  muted: "Muted",
  held: "In a call",
  cannot_hear: "Cannot hear",
};

export function presence() {
  let status;
  const stopSpeech = (by) => api.post("stop", { by });
  const name = h("strong.name");
  const state = h("span.state");
  const meter = h("div.meter", {
    role: "meter",
    "aria-label": "Microphone level",
    "aria-valuemax": 1,
  });
  const trouble = h("a.trouble", { href: "#/health", hidden: true });
  const mute = button("Mute", () => api.post(status?.muted ? "unmute" : "mute"), { bare: true });
  const stop = button("Stop", () => stopSpeech("console"), {
    kind: "danger",
    icon: "stop",
    hidden: true,
    title: "Stop (Escape)",
    "aria-keyshortcuts": "Escape",
  });
  const root = h(
    "section.presence",
    { "aria-label": "Assistant" },
    h("button.portrait", { type: "button", onclick: touch }, face()),
    h("div.vitals", h("p", name, state), meter),
    h("div.hush", stop, mute),
    trouble,
  );

  /** As a touch on the BOX-3, but a question that the face shows is answered on its own card. */
  function touch() {
    if (isBusy(status)) return stopSpeech("console");
    const question = document.querySelector(".ask");
    return question ? question.focus() : api.post("summon");
  }

  function show(next) {
    meter.style.setProperty("--level", (meter.ariaValueNow = next.level));
    const changed = !status || summary(next) !== summary(status);
    status = next;
    if (!changed) return;
    root.dataset.state = status.state;
    fill(name, capitalised(status.name));
    fill(state, STATES[status.state]);
    fill(mute, icon(status.muted ? "muted" : "microphone")).ariaPressed = status.muted;
    fill(trouble, icon("alert"), h("span", status.problems.microphone)).hidden =
      !status.problems.microphone;
    stop.hidden = !isBusy(status);
    root.firstChild.title = isBusy(status) ? "Click to stop" : "Click, and then speak";
  }

  onStatus(show);
  // Whatever the state: it also ends a turn that is still thinking, and speech on other channels.
  addEventListener("keydown", (event) => {
    const closesDialog = document.querySelector("dialog[open]") && status?.state !== "speaking";
    if (event.key === "Escape" && !event.repeat && !event.isComposing && !closesDialog)
      stopSpeech("escape");
  });
  return root;
}

/** There is something to stop. An alarm may ring with no sound, as during a call. */
function isBusy({ state, cards } = { cards: {} }) {
  const rings = Object.values(cards).some((card) => card.kind === "ringing");
  return rings || state === "speaking" || state === "thinking";
}

function summary(status) {
  const { name, state, muted, problems } = status;
  return JSON.stringify([name, state, muted, problems.microphone, isBusy(status)]);
}
