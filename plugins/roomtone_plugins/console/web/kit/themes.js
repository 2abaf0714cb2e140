// The themes, each as the real face.

import { api } from "./api.js";
import { h, keyed } from "./dom.js";
import { icon } from "./icons.js";
import { capitalised } from "./words.js";

const previews = new Map();

/** Returns `show(themes, current)`, which fills `parent`. A theme has `name` and `description`. */
export function themeGallery(parent, choose) {
  function tile({ theme, chosen }) {
    const picture = h("img", { alt: "" });
    preview(theme).then((url) => (picture.src = url));
    const title = h("strong", capitalised(theme.name), chosen && icon("check"));
    const attributes = {
      type: "button",
      "aria-pressed": chosen,
      onclick: () => choose(theme.name),
    };
    return h("button", attributes, picture, title, h("small", theme.description));
  }

  parent.classList.add("gallery");
  const show = keyed(parent, ({ theme }) => theme.name, tile);
  return (themes, current) =>
    show(themes.map((theme) => ({ theme, chosen: theme.name === current })));
}

async function preview(theme) {
  const key = JSON.stringify(theme); // An edited theme needs a new picture.
  if (!previews.has(key)) {
    const query = new URLSearchParams({ theme: theme.name, width: 400 });
    previews.set(key, URL.createObjectURL(await api.blob(`box/preview?${query}`)));
  }
  return previews.get(key);
}
