import { badge, card, empty, fill, h } from "/console/kit.js";
import { bullets, whole } from "../parts/live.js";

export default function view(root, canvas) {
  const side = (title, text, tone) =>
    h("section.card.evidence", { class: tone }, h("h2", title), h("pre", text || "Not reported"));
  fill(
    root,
    whole(canvas, ({ test, expected, actual, message, notes }) => {
      if (!test)
        return empty("check", "No failing test", "When one fails, its evidence is laid out here.");
      return [
        h("div.row", h("h2.title.grow", test), badge("Failing", "bad")),
        (expected || actual) &&
          h("div.columns", side("Expected", expected, "good"), side("Actual", actual, "bad")),
        message && card("What it said", h("pre", message)),
        bullets("Diagnosis", notes, "No notes yet. Ask what might be wrong."),
      ];
    }),
  );
}
