import { fill, h } from "/console/kit.js";
import { code, line } from "../parts/editors.js";
import { live, prompts } from "../parts/live.js";
import { markdown } from "../parts/markdown.js";

export default function view(root, canvas) {
  const preview = (text) =>
    text.trim() ? markdown(text) : h("p.muted", "What you write shows here.");
  const suggestions = (lines) =>
    lines.length > 0 && [h("h3", "Suggestions"), prompts(canvas, lines)];
  fill(
    root,
    line(canvas, "title", "Title"),
    h(
      "div.columns.editor",
      code(canvas, "markdown", "Markdown"),
      h(
        "section.field",
        h("span", "Preview"),
        live(canvas, h("article.prose"), (data) => data.markdown, preview),
      ),
    ),
    live(canvas, h("div.stack"), (data) => data.suggestions, suggestions),
  );
}
