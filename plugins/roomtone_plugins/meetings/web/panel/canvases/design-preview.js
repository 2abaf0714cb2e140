import { card, fill, h } from "/console/kit.js";
import { drawn, SCENE } from "../parts/drawing.js";
import { code, colour, line, list, paragraph } from "../parts/editors.js";
import { live } from "../parts/live.js";

const NEW_ELEMENT = {
  name: "Shape",
  description: "",
  color: "#f59e0b",
  draw: "ctx.fillRect(w / 2 - 30, h / 2 - 30, 60, 60);",
};

export default function view(root, canvas) {
  // Code is run once typing has paused, not at each key.
  const sketches = (elements) =>
    canvas.settled ? elements.map(({ draw, color }) => ({ draw, color })) : undefined;
  const scene = live(canvas, h("div.scene"), (data) => sketches(data.elements), layers);

  function element(path, index) {
    const own = (data) => sketches(data.elements)?.slice(index, index + 1);
    const fault = async ([sketch]) => (await drawn(sketch)).error;
    const heading = h(
      "summary",
      live(canvas, h("span.scene"), own, layers),
      h(
        "span.grow",
        live(canvas, h("strong"), () => canvas.get(`${path}.name`), String),
        live(canvas, h("small"), () => canvas.get(`${path}.description`), String),
        live(canvas, h("span.refusal"), own, fault),
      ),
    );
    const editors = [
      line(canvas, `${path}.name`, "Name"),
      line(canvas, `${path}.description`, "Description"),
    ];
    const drawing = [
      colour(canvas, `${path}.color`, "Colour"),
      code(canvas, `${path}.draw`, "Drawing code"),
    ];
    return h("details.element", heading, h("div.stack", h("div.columns", editors), drawing));
  }

  fill(
    root,
    h(
      "div.columns.stagecraft",
      scene,
      h(
        "div.stack",
        line(canvas, "sceneTitle", "Scene"),
        paragraph(canvas, "description", "Description"),
        colour(canvas, "background", "Background"),
      ),
    ),
    card(
      "Palette",
      list(canvas, "palette", "colour", "#888888", (path, index) =>
        colour(canvas, path, `Colour ${index + 1}`),
      ),
    ),
    card("Elements", list(canvas, "elements", "element", NEW_ELEMENT, element)),
  );
  return ({ background }) => root.style.setProperty("--backdrop", background);
}

/** Each layer is painted when its drawing is ready, so a slow one hides none before it. */
function layers(sketches) {
  return sketches.map((sketch) => {
    const layer = h("canvas", { width: SCENE.width * 2, height: SCENE.height * 2 });
    drawn(sketch).then(({ picture }) => picture && layer.getContext("2d").drawImage(picture, 0, 0));
    return layer;
  });
}
