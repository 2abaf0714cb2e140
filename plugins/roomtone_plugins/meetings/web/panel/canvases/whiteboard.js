import { button, fill, h, svg } from "/console/kit.js";
import { control } from "../parts/editors.js";
import { live } from "../parts/live.js";

const [WIDTH, HEIGHT] = [1000, 600];
const PENS = { Black: "#1f2937", Red: "#dc2626", Blue: "#2563eb", Green: "#16a34a" };
const PEN_WIDTH = 4;
const LEAST_STEP = 4;
const NUDGES = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };

export default function view(root, canvas) {
  let color = PENS.Black;
  const wet = svg("g");
  const dry = live(
    canvas,
    svg("g"),
    (data) => data.strokes,
    (strokes) => strokes.map(stroke),
  );
  const paper = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-label": "Drawing", onpointerdown: draw },
    dry,
    wet,
  );
  const notes = h("div");
  const hasRoom = (name) => !(canvas.get(name).length >= canvas.schemaOf(name).maxItems);

  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = paper.getBoundingClientRect();
    return onBoard(((clientX - left) / width) * WIDTH, ((clientY - top) / height) * HEIGHT);
  }

  function draw(event) {
    if (root.disabled || event.button) return;
    if (!hasRoom("strokes")) throw new Error("The board is full. Undo some of it.");
    const line = { color, width: PEN_WIDTH, points: [pointOf(event), pointOf(event)] };
    const onmove = (move) => {
      const [[x, y], [lastX, lastY]] = [pointOf(move), line.points.at(-1)];
      if (Math.hypot(x - lastX, y - lastY) >= LEAST_STEP) line.points.push([x, y]);
      fill(wet, stroke(line));
    };
    drag(event, onmove, () => {
      fill(wet);
      line.points = thinned(line.points, canvas.schemaOf("strokes.0.points").maxItems);
      canvas.edit({ strokes: [...canvas.data.strokes, line] });
    });
  }

  function note(index) {
    const path = `notes.${index}`;
    const moveTo = ([x, y]) => canvas.set(path, { ...canvas.get(path), x, y });
    const remove = () => canvas.edit({ notes: canvas.data.notes.toSpliced(index, 1) });
    const onpointerdown = (event) => root.disabled || drag(event, (move) => moveTo(pointOf(move)));
    function onkeydown(event) {
      if (!(event.key in NUDGES)) return;
      event.preventDefault();
      const [{ x, y }, [right, down]] = [canvas.get(path), NUDGES[event.key]];
      moveTo(onBoard(x + right, y + down));
    }
    const element = h(
      "div.note",
      h("button.grip", {
        type: "button",
        "aria-label": `Move note ${index + 1}`,
        onpointerdown,
        onkeydown,
      }),
      button(`Remove note ${index + 1}`, remove, { kind: "quiet", icon: "close", bare: true }),
      control(canvas, `${path}.text`, "textarea", { "aria-label": `Note ${index + 1}`, rows: 1 }),
    );
    return canvas.watch(element, () => {
      element.style.setProperty("--x", canvas.get(`${path}.x`) / WIDTH);
      element.style.setProperty("--y", canvas.get(`${path}.y`) / HEIGHT);
    });
  }

  function addNote() {
    const offset = 40 + (canvas.data.notes.length % 8) * 60;
    canvas.edit({ notes: [...canvas.data.notes, { text: "", x: offset, y: offset }] });
    notes.lastChild.querySelector("textarea").focus();
  }

  const pen = ([name, ink]) =>
    h("input.pen", {
      type: "radio",
      name: "pen",
      "aria-label": name,
      checked: ink === color,
      style: { color: ink },
      onchange: () => (color = ink),
    });
  const add = button("Add a note", addNote, { icon: "plus" });
  canvas.watch(notes, (data) => {
    while (notes.children.length > data.notes.length) notes.lastChild.remove();
    while (notes.children.length < data.notes.length) notes.append(note(notes.children.length));
    add.disabled = !hasRoom("notes");
  });
  fill(
    root,
    h(
      "div.row",
      h("div.row.grow", { role: "radiogroup", "aria-label": "Pen" }, Object.entries(PENS).map(pen)),
      add,
      button(
        "Undo the last stroke",
        () => canvas.edit({ strokes: canvas.data.strokes.slice(0, -1) }),
        { icon: "undo", bare: true },
      ),
    ),
    h("div.board", paper, notes),
  );
}

function stroke({ color, width, points }) {
  return svg("polyline", { points: points.join(" "), stroke: color, "stroke-width": width });
}

function onBoard(x, y) {
  const within = (value, most) => Math.round(Math.min(Math.max(value, 0), most));
  return [within(x, WIDTH), within(y, HEIGHT)];
}

/** A long stroke keeps its whole length, with fewer points. */
function thinned(points, most = Infinity) {
  const step = Math.ceil(points.length / most) || 1;
  return points.filter((_, index) => index % step === 0);
}

function drag({ currentTarget: target, pointerId }, onmove, onend) {
  target.setPointerCapture(pointerId);
  target.onpointermove = onmove;
  target.onlostpointercapture = () => {
    target.onpointermove = null;
    onend?.();
  };
}
