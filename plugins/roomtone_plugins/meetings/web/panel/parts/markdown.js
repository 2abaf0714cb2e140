// Markdown as elements. The assistant parses it, and raw HTML in it stays text.

import { api, h } from "/console/kit.js";

const DEEPEST = 40;

export async function markdown(text) {
  const open = [h("div")];
  for (const mark of await api.post("views/markdown", { text })) {
    if (mark.nesting < 0) {
      open.pop();
      continue;
    }
    const node = mark.tag ? h(mark.tag, linking(mark.href), mark.text) : mark.text;
    open[Math.min(open.length - 1, DEEPEST)].append(node);
    if (mark.nesting > 0) open.push(node);
  }
  return [...open[0].childNodes];
}

function linking(href) {
  return /^https?:\/\//i.test(href)
    ? { href, target: "_blank", rel: "noreferrer", title: href }
    : {};
}
