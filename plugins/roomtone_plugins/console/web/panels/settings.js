// The settings: one form for each plugin that has setup steps.

import { api, fill, h, header, sync } from "../kit.js";
import { Section } from "./settings/section.js";

export default function mount(root, panel) {
  const list = h("div.stack");
  const sections = new Map();
  const note = "Each change is tried first. Saving it restarts Roomtone, and timers carry on.";
  fill(root, header("Settings", note), list);

  const { refresh } = sync([], async () => {
    if (root.hidden) return;
    const described = await api.get("console/settings");
    const elements = described.map((description) => {
      const { table } = description;
      if (!sections.has(table)) sections.set(table, new Section(table));
      return sections.get(table).show(description);
    });
    const shown = [...list.children];
    if (elements.length !== shown.length || elements.some((each, at) => each !== shown[at]))
      fill(list, elements);
  });
  panel.onOpen(refresh);
}
