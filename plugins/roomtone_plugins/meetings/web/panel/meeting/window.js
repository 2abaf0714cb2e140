// A meeting: the chat on one side, and the canvas on the other.

import { api, badge, button, confirm, empty, fill, h, icon, sync, toast } from "/console/kit.js";
import { avatar } from "../parts/avatar.js";
import { fate, inviteButtons, meetingRoute } from "../team/meetings.js";
import { Canvas } from "./canvas.js";
import { chat } from "./chat.js";
import { Draft } from "./draft.js";

const CHANGES = [
  "meeting_started",
  "meeting_declined",
  "meeting_message",
  "meeting_activity",
  "meeting_canvas_update",
  "meeting_outcome",
  "meeting_ended",
  "session_changed",
];
const FATES = {
  expired: "The invite expired.",
  withdrawn: "The invite was withdrawn.",
  declined: "The invite was declined.",
};

/** Returns the function that closes it. The meeting itself goes on. */
export function meetingWindow(root, panel, sessionId, id) {
  const route = meetingRoute({ sessionId, id });
  const back = h(
    "a.button.bare.quiet",
    { href: `#/team/${sessionId}`, "aria-label": "Back to the team" },
    icon("back"),
  );
  const draft = new Draft(route, () => refresh());
  let show;
  let closed = false;

  const { refresh, stop } = sync(CHANGES, async () => {
    const meeting = await draft.exchange();
    if (closed) return draft.unsent && !draft.refusal ? null : finish();
    if (!meeting || meeting.status === "invited" || meeting.status === "declined") {
      show = null;
      return fill(root, back, inviteScreen(meeting));
    }
    show ??= await buildWindow(meeting);
    show(meeting);
  });

  /** Edits go first, so that the agent, the saved file and the record all have them. */
  async function post(action, body) {
    await refresh();
    return api.post(`${route}/${action}`, body);
  }

  async function save() {
    await refresh();
    if (draft.refusal) throw new Error(`Nothing was saved. ${draft.refusal}`);
    const saved = await post("materialize", {}).catch(async (error) => {
      const existing = error.answer?.existing;
      if (!existing) throw error;
      const text = `The workspace has a different ${existing.join(" and ")} already.`;
      return (
        (await confirm("Replace it?", text, "Replace")) && post("materialize", { replace: true })
      );
    });
    if (saved) toast(`Saved ${saved.files.join(" and ")} in ${saved.workspace}`);
  }

  async function end() {
    await post("end");
    panel.open(sessionId);
  }

  async function buildWindow({ agentName, title, canvasType }) {
    const kind = (await api.get("canvases")).find((each) => each.id === canvasType);
    const say = (content) => post("message", { content });
    const canvas = new Canvas(kind, draft, { say, files: () => api.get(`${route}/files`) });
    const talk = chat(agentName, say, (data) => post("outcome", { outcomeType: "decision", data }));
    const [state, refusal] = [h("div.row"), h("p.refusal", { role: "alert" })];
    const notice = h("p.caution");
    const ending = button("End meeting", end, { kind: "primary" });
    const surface = h("fieldset.surface", { "data-canvas": canvasType, "aria-label": kind?.title });
    await canvas.mount(surface);
    fill(
      root,
      h(
        "header.bar",
        back,
        avatar(agentName),
        h("div.grow", h("h1", agentName), h("small", title, kind && ` · ${kind.title}`)),
        state,
        h("div.row", kind?.saves && button("Save", save, { icon: "save" }), ending),
      ),
      sideSwitch(root),
      h("div.sides", talk.root, h("div.canvas-side", refusal, notice, surface)),
    );
    root.classList.add("meeting");

    return (meeting) => {
      surface.disabled = ending.hidden = meeting.status !== "active";
      fill(state, badges(meeting));
      fill(refusal, draft.refusal && `Your edit is not kept yet. ${draft.refusal}`);
      fill(notice, meeting.status === "active" && meeting.notice);
      talk.show(meeting);
      canvas.update();
    };
  }

  function finish() {
    stop();
    draft.close();
  }

  // It lasts until its edits are handed over, which may be after a reconnection.
  return () => {
    closed = true;
    refresh();
  };
}

function badges({ status, drawing, blocking }) {
  if (status !== "active") return badge("Ended");
  return [
    drawing && badge("Updating the canvas…", "accent"),
    blocking && badge("A task waits for this", "warn"),
  ];
}

/** Shown only where there is no room for both. */
function sideSwitch(root) {
  const choice = (side, label) => {
    const input = h("input.unseen", { type: "radio", name: "side", checked: side === "chat" });
    return h("label", { onchange: () => (root.dataset.side = side) }, input, label);
  };
  root.dataset.side = "chat";
  return h("div.segments.side-switch", choice("chat", "Chat"), choice("canvas", "Canvas"));
}

function inviteScreen(meeting) {
  if (!meeting)
    return empty("team", "There is no such meeting", "Its build may have been deleted.");
  const { agentName, title, description, status } = meeting;
  if (status === "declined") return empty("team", title, FATES[fate(meeting)]);
  return h(
    "div.empty",
    avatar(agentName),
    h("h2", title),
    h("p", description),
    h("div.row", inviteButtons(meeting)),
  );
}
