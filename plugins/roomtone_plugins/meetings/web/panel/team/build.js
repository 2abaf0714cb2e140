// A build's goal, tasks and tests.

import { ago, api, badge, button, confirm, h, icon } from "/console/kit.js";
import { taskList, testResults } from "../parts/results.js";

const STATES = {
  running: ["Running", "accent"],
  completed: ["Completed", "good"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled"],
  lost: ["Lost contact", "warn"],
};
const LOST = "What ran this build has gone without saying how it ended. This is the last it said.";

export function buildCard(session) {
  const { id, goal, status, tasks, tests, blocked, problem } = session;
  const done = tasks.filter((task) => task.status === "done").length;
  const target = session.deploy_target && ` · deploys to ${session.deploy_target}`;

  async function remove() {
    const warning = "Its meetings and their outcomes go too. Files that you saved stay.";
    if (await confirm("Delete this build?", warning, "Delete")) await api.delete(`sessions/${id}`);
  }

  const blockedBadge = (task) =>
    Object.hasOwn(blocked, task.id) &&
    h(
      "a.badge.warn",
      { href: `#/team/${id}/${blocked[task.id]}` },
      icon("lock"),
      "Waiting for a review",
    );

  return h(
    "section.card.build",
    { "aria-label": "Build" },
    h(
      "div.row",
      h(
        "div.grow",
        h("h2", goal || "Untitled build"),
        h("small", "Started ", ago(session.created_at), target),
      ),
      badge(...STATES[status]),
      button("Delete this build", remove, { kind: "quiet", icon: "trash", bare: true }),
    ),
    [status === "lost" && LOST, problem].map((text) => text && h("p.caution", text)),
    h(
      "div.columns",
      h(
        "div.stack",
        h("h3", "Tasks ", h("small", `${done} of ${tasks.length} done`)),
        h("progress", { max: tasks.length || 1, value: done, "aria-label": "Tasks done" }),
        taskList(tasks, blockedBadge),
      ),
      h("div.stack", testResults(tests, tasks)),
    ),
  );
}
