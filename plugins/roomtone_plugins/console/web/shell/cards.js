// The status's cards and confirmations. Those that ask something float over every panel.

import { api } from "../kit/api.js";
import { toast } from "../kit/dialogs.js";
import { fill, h, keyed } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { on, onStatus } from "../kit/live.js";
import { button } from "../kit/parts.js";
import { clock, plural, UNANSWERED } from "../kit/words.js";

const ICONS = {
  timer: "timer",
  ringing: "bell",
  invite: "team",
  approval: "lock",
  call: "phone",
  meeting: "team",
};
const URGENCY = ["ringing", "confirmation", "approval", "invite"];

const isAsking = (card) => URGENCY.includes(card.kind);

/** Timers, calls and whatever else only needs to be seen. */
export function reminders() {
  const root = h("section.reminders", { "aria-label": "Timers and calls" });
  const show = keyed(root, (card) => card.id, reminder);
  onStatus((status) => show(cardsOf(status).filter((card) => !isAsking(card))));
  return root;
}

export function asks() {
  const putOff = new Set();
  const list = h("div.asks", { "aria-live": "polite" });
  const more = h("p.more");
  const show = keyed(
    list,
    (card) => card.id,
    (card) => ask(card, putInvitesOff),
  );
  let waiting = [];

  function putInvitesOff() {
    for (const card of waiting) if (card.kind === "invite") putOff.add(card.id);
    draw();
  }

  function draw() {
    const open = waiting.filter((card) => !putOff.has(card.id));
    const queued = open.filter((card) => card.kind === "invite").slice(1); // They can pile up.
    show(open.filter((card) => !queued.includes(card)));
    fill(more, queued.length > 0 && plural(queued.length, "more invite"));
  }

  onStatus((status) => {
    waiting = cardsOf(status).filter(isAsking);
    waiting.sort((a, b) => URGENCY.indexOf(a.kind) - URGENCY.indexOf(b.kind));
    draw();
  });
  return h("section", { "aria-label": "Questions" }, list, more);
}

/** Toasts, for what no card says: a notice, or that a confirmation has gone unanswered. */
export function showNotices() {
  const ringing = new Map();
  on("card", ({ id, kind, title }) => kind === "ringing" && ringing.set(id, title));
  on("card_gone", ({ id }) => ringing.delete(id));
  on("notice", ({ text }) => [...ringing.values()].includes(text) || toast(text, "plain"));

  let open = {};
  onStatus(async ({ confirmations, state }) => {
    const closed = Object.entries(open).filter(([id]) => !(id in confirmations));
    open = confirmations;
    if (!closed.length || state === "offline") return;
    const entries = await api.get("console/transcript");
    const lapsed = ([id]) => entries.some((entry) => entry.lapsed && entry.confirmation === id);
    if (closed.some(lapsed)) toast(UNANSWERED, "plain");
  });
}

function cardsOf({ cards, confirmations }) {
  const asked = ([id, title]) => ({ id, kind: "confirmation", title, choices: ["Go ahead", "No"] });
  return [
    ...Object.entries(confirmations).map(asked),
    ...Object.entries(cards).map(([id, card]) => ({ id, ...card })),
  ];
}

function choose(card, choice) {
  if (card.kind === "confirmation") {
    return api.post("confirm", { id: card.id, yes: choice === card.choices[0] });
  }
  return api.post("choose", { id: card.id, choice });
}

function ask(card, later) {
  const choices = card.choices.map((choice, index) =>
    button(choice, () => choose(card, choice), { kind: index ? null : "primary" }),
  );
  return h(
    "article.ask",
    { "data-kind": card.kind, "aria-label": card.title, tabindex: -1 },
    h("span.emblem", icon(ICONS[card.kind] ?? "alert")),
    h("div", h("h2", card.title), card.text && h("p", card.text), h("div.row", choices)),
    // An invite also waits in its panel. The other kinds have no other place.
    card.kind === "invite" && button("Later", later, { kind: "quiet", icon: "close", bare: true }),
  );
}

function reminder(card) {
  const choices = card.choices.map((choice) =>
    button(choice, () => choose(card, choice), { kind: "quiet" }),
  );
  return h(
    "article.reminder",
    { "aria-label": card.title },
    icon(ICONS[card.kind] ?? "bell"),
    h("div.words", h("h2", card.title), card.text && h("p", card.text)),
    card.ends_at && clock(card.ends_at),
    choices.length > 0 && h("div.row", choices),
  );
}
