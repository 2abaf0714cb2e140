import { button, empty, fill, form, h } from "/console/kit.js";
import { bullets, live } from "../parts/live.js";

export default function view(root, canvas) {
  let refreshes = 0;
  const address = h("input.grow", {
    name: "url",
    "aria-label": "Address",
    placeholder: "http://localhost:8000",
  });

  function load({ url }) {
    refreshes += 1;
    canvas.edit({ url: url.trim().replace(/^(?=[^/]+(\/(?!\/)|$))/, "http://") });
  }

  function page([url]) {
    address.value = url;
    if (!url)
      return empty(
        "browser",
        "Nothing to preview",
        "Start your project’s server, and enter its address above.",
      );
    // It keeps its own origin, which is never the console's: the console refuses to be framed.
    return h("iframe", {
      src: url,
      title: "Preview",
      sandbox: "allow-forms allow-same-origin allow-scripts",
    });
  }

  // Only an address that the assistant has accepted is loaded.
  const accepted = (data) => (canvas.settled ? [data.url, refreshes] : undefined);
  fill(
    root,
    form(load, h("div.row", address, button("Refresh", null, { icon: "refresh" }))),
    live(canvas, h("div.viewport"), accepted, page),
    live(
      canvas,
      h("div"),
      (data) => data.notes,
      (notes) => notes.length > 0 && bullets("Notes", notes),
    ),
  );
}
