// A build's goal, tasks and tests.

import { ago, api, badge, button, confirm, h, icon } from "/console/kit.js";
import { taskList, testBar, testList } from "../parts/results.js";

const STATES = {
  running: ["Running", "accent"],
  completed: ["Completed", "good"],
  cancelled: ["Cancelled"],
};

export function buildCard(session) {
  const { id, goal, status, tasks, tests, blocked } = session;
  const done = tasks.filter((task) => task.status === "done").length;
  const failing = tests.filter((test) => test.status === "failed" || test.status === "error");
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
    h(
      "div.columns",
      h(
        "div.stack",
        h("h3", "Tasks ", h("small", `${done} of ${tasks.length} done`)),
        h("progress", { max: tasks.length || 1, value: done, "aria-label": "Tasks done" }),
        taskList(tasks, blockedBadge),
      ),
      h(
        "div.stack",
        testBar(tests),
        testList([...failing, ...tests.filter((test) => !failing.includes(test))]),
      ),
    ),
  );
}
