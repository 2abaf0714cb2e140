// One build: its open meetings, its progress, its team, and the meetings that it has had.

import { api, empty, fill, h, header, keyed, sync } from "/console/kit.js";
import { buildCard } from "./build.js";
import { dayAndTime, openMeeting, pastMeeting } from "./meetings.js";
import { roster } from "./roster.js";

const DESK = "desk"; // The session for meetings outside any build.
const CHANGES = [
  "session_changed",
  "meeting_invite",
  "meeting_started",
  "meeting_declined",
  "meeting_ended",
  "meeting_blocking_task",
  "meeting_unblocking_task",
];

/** With no `wanted` build, it follows the newest. Returns the function that closes it. */
export function overview(root, panel, wanted) {
  const [picker, build, team] = [h("div"), h("div"), h("section.stack")];
  const [open, past] = [
    h("ul.card.list.open", { "aria-label": "Open meetings" }),
    h("ul.card.list"),
  ];
  const history = h("section.stack", h("h2", "Past meetings"), past);
  const show = {
    picker: single(picker, ([builds, id]) => buildPicker(builds, id, panel)),
    build: single(build, ([session, any]) =>
      session.id === DESK ? noBuild(any) : buildCard(session),
    ),
    team: roster(team, panel),
    open: keyed(open, ({ id }) => id, openMeeting),
    past: keyed(past, ({ id }) => id, pastMeeting),
  };
  const heading = header(
    "Team",
    "Agents who join a build at its milestones, or whenever you ask.",
    picker,
  );

  let canvases;

  return sync(CHANGES, async () => {
    canvases ??= await api.get("canvases");
    const builds = await api.get("sessions");
    const id =
      wanted === DESK
        ? DESK
        : ((builds.find((each) => each.id === wanted) ?? builds[0])?.id ?? DESK);
    const routes = [`sessions/${id}`, `sessions/${id}/meetings`, "meetings"];
    const [session, held, waiting] = await Promise.all(routes.map(api.find));
    if (!session || !held) return; // It was deleted meanwhile, and that event will call again.
    const over = held.filter(({ status }) => status === "completed" || status === "declined");
    const titled = (meeting) => ({
      ...meeting,
      canvas: canvases.find((each) => each.id === meeting.canvasType)?.title ?? meeting.canvasType,
      build: buildTitle(builds.find((each) => each.id === meeting.sessionId)),
    });
    const choice = (each) => [each.id, `${buildTitle(each)} · ${dayAndTime(each.created_at)}`];
    show.picker([builds.map(choice), id]);
    show.build([session, builds.length > 0]);
    show.team(session);
    show.open(waiting.map(titled));
    show.past(over.reverse().map(titled));
    open.hidden = !waiting.length;
    history.hidden = !over.length;
    if (!root.firstChild) fill(root, heading, open, build, team, history);
  }).stop;
}

/** Redraws only when the value changes, so that an open menu stays open. */
function single(parent, draw) {
  const show = keyed(parent, () => 0, draw);
  return (value) => show([value]);
}

function buildTitle(build) {
  if (!build) return "Outside any build";
  return build.goal.replace(/^(.{60}).+/su, "$1…") || "Untitled build";
}

function buildPicker(builds, value, panel) {
  const onchange = (event) => panel.open(event.target.value);
  return h(
    "select.picker",
    { "aria-label": "Build", value, onchange, hidden: !builds.length },
    builds.map(([id, title]) => h("option", { value: id }, title)),
    h("option", { value: DESK }, buildTitle(null)),
  );
}

function noBuild(anyBuilds) {
  if (anyBuilds)
    return h(
      "p.muted",
      "These meetings belong to no build. Their files go to Roomtone’s own folder.",
    );
  const advice = [
    "Run ",
    h("code", "roomtone build run plan.toml"),
    " and follow it here. Or meet anyone below now.",
  ];
  return h("div.card", empty("team", "No builds yet", advice));
}
