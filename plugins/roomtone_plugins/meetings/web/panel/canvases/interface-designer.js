import { card, fill, h } from "/console/kit.js";
import { line, list } from "../parts/editors.js";
import { live } from "../parts/live.js";

export default function view(root, canvas) {
  const port = (path) =>
    h(
      "div.columns.port-fields",
      line(canvas, `${path}.name`, "Name"),
      line(canvas, `${path}.type`, "Type"),
      line(canvas, `${path}.description`, "Description"),
    );
  const blank = { name: "", type: "", description: "" };
  fill(
    root,
    live(canvas, h("figure.card.diagram", { "aria-label": "Diagram" }), (data) => data, diagram),
    line(canvas, "name", "Component"),
    card("Requires", list(canvas, "requires", "requirement", blank, port)),
    card("Provides", list(canvas, "provides", "output", blank, port)),
  );
}

function diagram({ name, provides, requires }) {
  const port = (each) =>
    h("li", h("span", { title: each.description }, h("strong", each.name), h("small", each.type)));
  const side = (label, ports) => h(`ul.${label}`, { "aria-label": label }, ports.map(port));
  return [
    h("small", "Requires"),
    h("span"),
    h("small", "Provides"),
    side("requires", requires),
    h("div.component", name),
    side("provides", provides),
  ];
}
