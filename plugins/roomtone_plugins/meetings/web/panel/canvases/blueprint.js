import { badge, capitalised, card, empty, fill, h } from "/console/kit.js";
import { bullets, remark, whole } from "../parts/live.js";
import { taskList, testResults } from "../parts/results.js";

const POINTS = {
  tasks: ["Tasks done", 30],
  tests: ["Tests passing", 40],
  retries: ["No retries", 20],
  budget: ["Within budget", 10],
};
const TONES = { A: "good", B: "good", C: "warn", D: "warn", F: "bad" };

export default function view(root, canvas) {
  fill(root, whole(canvas, blueprint));
}

function blueprint(data) {
  const { goal, summary, inputs, outputs, tasks, tests, testCounts, complexity, health } = data;
  if (!goal && !tasks.length)
    return empty("file", "No build to grade", "Run one, and its health shows here.");
  const none = "None named yet.";
  return [
    h("div.row", h("h2.title.grow", goal), badge(`${capitalised(complexity)} build`, "accent")),
    remark(summary),
    healthCard(health),
    h(
      "div.columns",
      card("Tasks", taskList(tasks)),
      card(null, testResults(tests, tasks, testCounts)),
    ),
    h("div.columns", bullets("Inputs", inputs, none), bullets("Outputs", outputs, none)),
  ];
}

function healthCard({ score, grade, ...points }) {
  const share = ([key, [label, max]]) => [
    h("span", label),
    h("progress", { max, value: points[key], "aria-label": label }),
    h("small", `${points[key]} / ${max}`),
  ];
  return h(
    "section.card.health",
    { "aria-label": "Health" },
    h(
      "div.dial",
      { class: TONES[grade], style: { "--score": `${score}%` } },
      h("strong", grade),
      h("small", `${score} / 100`),
    ),
    h("div.points", Object.entries(POINTS).map(share)),
  );
}
