import { capitalised, card, fill, h } from "/console/kit.js";
import { colours, line, list, paragraph } from "../parts/editors.js";
import { filePreview } from "../parts/file-preview.js";

const TEMPLATES = ["hero-features", "centered-minimal", "split-image-text", "full-banner"];

export default function view(root, canvas) {
  function choice(template) {
    const onchange = () => canvas.edit({ template });
    const input = h("input.unseen", { type: "radio", name: "template", onchange });
    canvas.watch(input, (data) => (input.checked = data.template === template));
    return h("label", input, capitalised(template.replaceAll("-", " ")));
  }

  const feature = (path) =>
    h(
      "div.columns",
      line(canvas, `${path}.title`, "Feature"),
      line(canvas, `${path}.text`, "About it"),
    );
  fill(
    root,
    h("div.segments", { role: "radiogroup", "aria-label": "Template" }, TEMPLATES.map(choice)),
    filePreview(canvas, "web/launch-page.html", "Launch page", 1200, 720),
    h("div.columns", line(canvas, "headline", "Headline"), line(canvas, "callToAction", "Button")),
    paragraph(canvas, "description", "Description"),
    colours(canvas),
    card("Features", list(canvas, "features", "feature", { title: "", text: "" }, feature)),
  );
}
