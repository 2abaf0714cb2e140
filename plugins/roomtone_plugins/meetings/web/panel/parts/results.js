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
};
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
      task.status === "skipped" && badge("skipped"),
      held(task),
    );
  return h("ul.results", { "aria-label": "Tasks" }, tasks.map(row));
}

export function testList(tests) {
  if (!tests.length) return h("p.muted", "No test results yet.");
  const row = ({ name, status, message }) =>
    h(
      "li",
      mark(status),
      h("div.grow", name, status !== "passed" && message && h("p.muted", message)),
    );
  const failures = tests.filter(({ status }) => status === "failed" || status === "error");
  const shown = Math.max(TESTS_SHOWN, failures.length);
  const more = tests.length > shown && h("li.muted", `And ${tests.length - shown} more.`);
  return h(
    "ul.results.tests",
    { "aria-label": "Tests", tabindex: 0 },
    tests.slice(0, shown).map(row),
    more,
  );
}

export function testBar(tests) {
  const count = (status) => tests.filter((test) => test.status === status).length;
  const share = (status) => h("i", { class: MARKS[status][1], style: { flex: count(status) } });
  return [
    h(
      "h3",
      "Tests ",
      tests.length > 0 && h("small", `${count("passed")} of ${tests.length} passing`),
    ),
    h("div.shares", ["passed", "failed", "error", "skipped"].filter(count).map(share)),
  ];
}

function mark(status) {
  const [name, tone] = MARKS[status];
  return h(
    "span.mark",
    { class: tone, role: "img", "aria-label": status, "data-status": status },
    icon(name),
  );
}
