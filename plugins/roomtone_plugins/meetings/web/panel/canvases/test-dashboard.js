import { card, fill, h } from "/console/kit.js";
import { figure, remark, whole } from "../parts/live.js";
import { testResults } from "../parts/results.js";

export default function view(root, canvas) {
  fill(
    root,
    whole(canvas, ({ passed, failed, errors, skipped, tests, tasks = [], summary }) => [
      h(
        "div.figures",
        figure(passed, "Passed", passed ? "good" : null),
        figure(failed, "Failed", failed ? "bad" : null),
        figure(errors, "Errors", errors ? "warn" : null),
        figure(skipped, "Skipped"),
      ),
      remark(summary),
      card(null, testResults(tests, tasks, { passed, failed, error: errors, skipped })),
    ]),
  );
}
