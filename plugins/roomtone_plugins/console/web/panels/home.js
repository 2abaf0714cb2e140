// The household at a glance: one card for each section that a plugin offers.

import { api, button, empty, fill, h, header, keyed, on, sync } from "../kit.js";
import { undo } from "./home/presses.js";
import { Section } from "./home/section.js";

/** Whatever is said, typed or pressed ends in one of these, and so does whatever rings. */
const CHANGES = ["tool_result", "card", "card_gone", "erased"];

export default function mount(root, panel) {
  const sections = new Map();
  const [cards, note] = [h("div.sections"), h("div")];
  const isSeen = () => !root.hidden && !document.hidden;
  const show = keyed(
    cards,
    ({ id }) => id,
    (outline) => {
      sections.get(outline.id)?.stop();
      sections.set(outline.id, new Section(outline, CHANGES, isSeen));
      return sections.get(outline.id).root;
    },
  );
  const undoLatest = button("Undo the last change", () => undo(), { icon: "undo" });
  fill(root, header("Home", "What you can ask for, you can also do here.", undoLatest), cards, note);

  const { refresh } = sync([], async () => {
    if (!isSeen()) return;
    const outlines = await api.get("console/sections");
    for (const [id, section] of sections) {
      if (outlines.some((outline) => outline.id === id)) section.refresh();
      else {
        section.stop();
        sections.delete(id);
      }
    }
    show(outlines);
    fill(note, !outlines.length && empty("home", "Nothing to show", "No plugin has a section."));
  });
  on("section_changed", ({ id }) => sections.get(id)?.refresh());
  document.addEventListener("visibilitychange", refresh);
  panel.onOpen(refresh);
}
