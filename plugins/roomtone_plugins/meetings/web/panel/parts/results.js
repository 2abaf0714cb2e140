// Tasks and tests, as the build and several canvases show them.

import { badge, h, icon, plural } from "/console/kit.js";

const MARKS = {
  pending: ["circle"],
  running: ["refresh", "accent"],
  done: ["check", "good"],
  passed: ["check", "good"],
  failed: ["close", "bad"],
  error: ["alert", "warn"],
  skipped: ["undo"],
  stopped: ["stop", "warn"],
};
const WORST_FIRST = ["failed", "error", "skipped", "passed"];
const TESTS_SHOWN = 200;

/** `held(task)` may give a badge that says why the task waits. */
export function taskList(tasks, held = () => null) {
  if (!tasks.length) return h("p.muted", "No tasks.");
  const row = (task) =>
    h(
      "li",
      mark(held(task) ? "pending" : task.status),
      h("span.grow", { title: task.description }, task.title || task.id),
      task.retries > 0 && badge(plural(task.retries, "retry", "retries")),
      ["skipped", "stopped"].includes(task.status) && badge(task.status),
      held(task),
    );
  return h("ul.results", { "aria-label": "Tasks" }, tasks.map(row));
}

/** `counts` has the number of tests of each status, of which `tests` may hold only some. */
export function testResults(tests, tasks, counts = tally(tests, "status")) {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const share = (status) =>
    counts[status] > 0 && h("i", { class: MARKS[status][1], style: { flex: counts[status] } });
  return [
    h("h3", "Tests ", total > 0 && h("small", `${counts.passed ?? 0} of ${total} passing`)),
    h("div.shares", WORST_FIRST.toReversed().map(share)),
    total ? testList(tests, tasks, total) : h("p.muted", "No test results yet."),
  ];
}

function testList(tests, tasks, total) {
  const namesakes = tally(tests, "name");
  const row = ({ name, status, message, task_id }) =>
    h(
      "li",
      mark(status),
      h(
        "div.grow",
        name,
        namesakes[name] > 1 && h("p.muted", tasks.find(({ id }) => id === task_id)?.title),
        status !== "passed" && message && h("p.muted", message),
      ),
    );
  const failures = tests.filter(({ status }) => status === "failed" || status === "error");
  const shown = WORST_FIRST.flatMap((status) =>
    tests.filter((test) => test.status === status),
  ).slice(0, Math.max(TESTS_SHOWN, failures.length));
  const more = total > shown.length && h("li.muted", `And ${total - shown.length} more.`);
  return h("ul.results.tests", { "aria-label": "Tests", tabindex: 0 }, shown.map(row), more);
}

function tally(tests, field) {
  const counts = Object.create(null);
  for (const test of tests) counts[test[field]] = (counts[test[field]] ?? 0) + 1;
  return counts;
}

function mark(status) {
  const [name, tone] = MARKS[status];
  return h(
    "span.mark",
    { class: tone, role: "img", "aria-label": status, "data-status": status },
    icon(name),
  );
}
