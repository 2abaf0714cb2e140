// The same face as on the BOX-3, which the box plugin draws. Without that plugin, a still one.

import { api } from "../kit/api.js";
import { h } from "../kit/dom.js";
import { sync, whileVisible } from "../kit/live.js";

const WIDTH = 480;

export function face() {
  const canvas = h("canvas.face", { role: "img", "aria-label": "Its face" });
  let painted = Promise.resolve();

  function paint(frame) {
    const decoded = createImageBitmap(frame);
    painted = painted.then(async () => {
      const picture = await decoded;
      Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext("bitmaprenderer").transferFromImageBitmap(picture);
    });
  }

  const looking = sync([], async () => {
    if (!(await api.find("box/theme"))) return;
    looking.stop();
    whileVisible(() => api.socket(`box/face?width=${WIDTH}`, { onmessage: paint }));
  });
  return canvas;
}
