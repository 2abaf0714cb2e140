// A meeting as one row of a list.

import { api, badge, button, capitalised, h, plural } from "/console/kit.js";
import { avatar } from "../parts/avatar.js";

export function meetingRoute({ sessionId, id }) {
  return `sessions/${sessionId}/meetings/${id}`;
}

export function inviteButtons(meeting) {
  return [
    button("Join", () => api.post(`${meetingRoute(meeting)}/accept`), { kind: "primary" }),
    button("Not now", () => api.post(`${meetingRoute(meeting)}/decline`)),
  ];
}

/** `openMeeting` and `pastMeeting` take a meeting with the titles of its `canvas` and its `build`. */
export function openMeeting(meeting) {
  if (meeting.status === "invited")
    return row(meeting, meeting.description, inviteButtons(meeting));
  return row(meeting, `In progress with ${meeting.agentName}`, link(meeting, "Return"));
}

export function pastMeeting(meeting) {
  const { agentName, outcomes, status } = meeting;
  const results = outcomes.length > 0 && ` · ${plural(outcomes.length, "outcome")}`;
  const end = status === "completed" ? link(meeting, "View") : badge(capitalised(fate(meeting)));
  return row(meeting, [`With ${agentName}`, results], end);
}

/** What became of an invite that was not taken up. */
export function fate({ expired, withdrawn }) {
  return expired ? "expired" : withdrawn ? "withdrawn" : "declined";
}

/** "3 Mar, 14:05", in the browser's own style. */
export function dayAndTime(moment) {
  const parts = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
  return new Date(moment * 1000).toLocaleString(undefined, parts);
}

function row({ agentName, title, canvas, build, createdAt }, note, actions) {
  const place = h("p.muted", [canvas, build, dayAndTime(createdAt)].join(" · "));
  return h(
    "li.meeting-row",
    { "aria-label": agentName },
    avatar(agentName),
    h("div.grow", h("strong", title), h("p.muted", note), place),
    h("div.row", actions),
  );
}

function link({ sessionId, id }, label) {
  return h("a.button", { href: `#/team/${sessionId}/${id}` }, label);
}
