// Shown until a plugin supplies this canvas, with a view of its own.

import { fill, h } from "/console/kit.js";
import { bullets, whole } from "../parts/live.js";

export default function view(root, canvas) {
  fill(
    root,
    whole(canvas, ({ notes }) => bullets("Notes", notes, "The agent’s notes will gather here.")),
    h(
      "small",
      "A plugin can put a canvas of its own in this place. The manual has a worked example.",
    ),
  );
}
