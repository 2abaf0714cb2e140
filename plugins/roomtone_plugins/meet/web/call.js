// One call: how it went, its summary and notes, and who said what.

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
  keyed,
  log,
  plural,
  toast,
} from "/console/kit.js";
import { signInButton } from "./sign-in.js";
import { clock, length, stateBadge, title } from "./words.js";

const MARKS = {
  note: ["Note", "good"],
  action_item: ["Action item", "good"],
  refused: ["Refused", "warn"],
};

const HELPED_BY_SIGNING_IN = ["blocked", "sign_in_required"];

/** Returns its element, and `load(id)`, which brings it up to date. */
export function callView(close) {
  const top = h("div.stack");
  const speeches = h("div.transcript");
  const transcript = card("Transcript", log("Transcript", speeches));
  const bottom = h("div.stack");
  const element = h("div.stack", { hidden: true }, top, transcript, bottom);
  const show = keyed(speeches, ({ key }) => key, speech);
  const back = () => button("All calls", close, { kind: "quiet", icon: "back" });

  async function load(id) {
    const call = await api.find(`meet/calls/${id}`);
    const lines = call?.lines ?? [];
    const isLive = Boolean(call && !call.outcome);
    const found = call ? findings(call) : [];
    // During the call, a growing list of notes must not push the latest line out of view.
    fill(
      top,
      call ? standing(call) : empty("phone", "There is no such call", back()),
      !isLive && found,
    );
    fill(bottom, isLive && found);
    show(bySpeaker(lines));
    transcript.hidden = !lines.length;
    transcript.classList.toggle("live", isLive);
  }

  function standing(call) {
    const began = new Date(call.started * 1000).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return [
      header(title(call), began, back(), actions(call)),
      card(
        "",
        h("div.row", stateBadge(call), h("p.grow.state", call.text), remedy(call)),
        h("small", figures(call)),
        call.state === "in_call" && admitted(call),
      ),
    ];
  }

  function actions(call) {
    async function remove() {
      if (
        !(await confirm(
          "Delete this call?",
          "Its notes, summary and transcript go for good.",
          "Delete",
        ))
      )
        return;
      await api.delete(`meet/calls/${call.id}`);
      close();
    }
    return [
      button("Export", () => download(call), { icon: "save" }),
      call.outcome
        ? button("Delete", remove, { kind: "danger", icon: "trash" })
        : button("Leave call", () => api.post("meet/leave"), { kind: "danger" }),
    ];
  }

  return { element, load };
}

function findings(call) {
  const dictated = (kind) =>
    call.lines.filter((line) => line.kind === kind).map(({ text }) => text);
  return [
    call.outcome &&
      call.lines.some(({ kind }) => kind !== "reply") &&
      card("Summary", summary(call)),
    bullets("Action items", [...new Set([...dictated("action_item"), ...call.action_items])]),
    bullets("Notes", dictated("note")),
  ];
}

function remedy({ outcome, nearest_to_owner: name }) {
  if (name) return button(`I am ${name}`, () => api.post("meet/owner", { name }));
  return HELPED_BY_SIGNING_IN.includes(outcome) && signInButton();
}

function admitted({ owner, admitted: guests }) {
  const revoke = (name) =>
    button("Revoke", () => api.post("meet/revoke", { name }), { "aria-label": `Revoke ${name}` });
  const people = guests.map((name) =>
    h("li", h("span.grow.name", name), badge("Admitted", "warn"), revoke(name)),
  );
  return guests.length
    ? h("ul.list", { "aria-label": "Admitted guests" }, people)
    : h("small", `The owner is ${owner}. No guest is admitted.`);
}

function figures({ participants, started, ended, seconds_heard, seconds_spoken, turns }) {
  const parts = [
    participants.join(", "),
    ended && `lasted ${length(ended - started)}`,
    `heard ${length(seconds_heard)}`,
    `spoke ${length(seconds_spoken)}`,
    plural(turns, "turn"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function summary(call) {
  if (call.summary !== null) return h("p", call.summary);
  const write = button("Summarise", () => api.post(`meet/calls/${call.id}/summary`));
  return h("div.row", h("p.grow.muted", "There is none yet."), write);
}

function bullets(heading, items) {
  return (
    items.length > 0 &&
    card(
      heading,
      h(
        "ul.bullets",
        items.map((item) => h("li", item)),
      ),
    )
  );
}

function bySpeaker(lines) {
  const runs = [];
  for (const line of lines) {
    if (runs.at(-1)?.speaker !== line.speaker)
      runs.push({ key: runs.length, speaker: line.speaker, lines: [] });
    runs.at(-1).lines.push(line);
  }
  return runs;
}

function speech({ speaker, lines }) {
  const words = lines.map(({ kind, text }) =>
    h("p", kind in MARKS && [badge(...MARKS[kind]), " "], text),
  );
  return h(
    "div.speech",
    h("div.name", h("strong", speaker), h("small", clock(lines[0].at))),
    h("div", words),
  );
}

async function download({ id, outcome }) {
  if (outcome) {
    await api
      .post(`meet/calls/${id}/summary`)
      .catch((error) => toast(`The export has no summary. ${error.message}`, "bad"));
  }
  const { markdown } = await api.get(`meet/calls/${id}/markdown`);
  const href = URL.createObjectURL(new Blob([`${markdown}\n`], { type: "text/markdown" }));
  h("a", { href, download: `call-${id}.md` }).click();
  URL.revokeObjectURL(href);
}
