// A meeting as one row of a list.

import { ago, api, badge, button, h, plural } from "/console/kit.js";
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

export function openMeeting(meeting) {
  if (meeting.status === "invited")
    return row(meeting, meeting.description, inviteButtons(meeting));
  return row(meeting, `In progress with ${meeting.agentName}`, link(meeting, "Return"));
}

export function pastMeeting(meeting) {
  const { agentName, createdAt, outcomes, status, expired } = meeting;
  const results = outcomes.length > 0 && ` · ${plural(outcomes.length, "outcome")}`;
  const end =
    status === "completed" ? link(meeting, "View") : badge(expired ? "Expired" : "Declined");
  return row(meeting, [`${agentName} · `, ago(createdAt), results], end);
}

function row({ agentName, title }, note, actions) {
  const words = h("div.grow", h("strong", title), h("p.muted", note));
  return h(
    "li.meeting-row",
    { "aria-label": agentName },
    avatar(agentName),
    words,
    h("div.row", actions),
  );
}

function link({ sessionId, id }, label) {
  return h("a.button", { href: `#/team/${sessionId}/${id}` }, label);
}
