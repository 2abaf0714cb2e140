import { api, empty, field, fill, h } from "/console/kit.js";
import { live } from "../parts/live.js";

export default function view(root, canvas) {
  function picker([files, value]) {
    if (!files.length) return empty("file", "No files", "The workspace has no text files yet.");
    const onchange = (event) => canvas.edit({ path: event.target.value });
    return field(
      "File",
      h(
        "select",
        { value, onchange },
        files.map((path) => h("option", { value: path }, path)),
      ),
    );
  }

  const opened = ({ path, source, annotations }) =>
    canvas.settled ? { path, source, annotations } : undefined;
  fill(
    root,
    live(canvas, h("div"), (data) => [data.files, data.path], picker),
    live(canvas, h("ol.source", { tabindex: 0, "aria-label": "Source" }), opened, listing),
  );
}

async function listing({ path, source, annotations }) {
  if (!source) return null;
  const lines = await api.post("views/highlight", { path, text: source });
  return lines.map((pieces, index) => {
    const notes = annotations.filter(({ line }) => line === index + 1);
    return h(
      notes.length ? "li.annotated" : "li",
      h(
        "code",
        pieces.map(([kind, text]) => h("span", { "data-token": kind }, text)),
      ),
      notes.map(({ note }) => h("p", note)),
    );
  });
}
