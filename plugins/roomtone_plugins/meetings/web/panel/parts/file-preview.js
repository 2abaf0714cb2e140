// The very page that saving would write, scaled down, in a sandboxed frame.

import { h } from "/console/kit.js";
import { live } from "./live.js";

export function filePreview(canvas, path, title, width, height) {
  const size = { width: `${width}px`, height: `${height}px` };
  const frame = h("iframe", {
    src: "/sandbox/page.html",
    sandbox: "allow-scripts",
    title,
    style: size,
  });
  let page = "";
  const post = () => frame.contentWindow?.postMessage(page, "*"); // A sandbox has no origin.
  frame.addEventListener("load", post);

  async function fetchPage() {
    page = (await canvas.files())[path];
    post();
  }

  const follower = live(
    canvas,
    h("span"),
    (data) => (canvas.settled ? data : undefined),
    fetchPage,
  );
  const holder = h("div.file-preview", { style: { "--shape": width / height } }, frame, follower);
  new ResizeObserver(() => (frame.style.scale = holder.clientWidth / width)).observe(holder);
  return holder;
}
