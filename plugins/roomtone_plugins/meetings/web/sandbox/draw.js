// A worker that runs one piece of drawing code. It has no page, no token and no network.

addEventListener(
  "message",
  ({ data: { code, width, height, color }, ports: [answer] }) => {
    // What is left of its ways to store something, or to flood the page.
    for (const name of [
      "BroadcastChannel",
      "caches",
      "console",
      "indexedDB",
      "navigator",
      "postMessage",
    ]) {
      for (let owner = self; owner; owner = Object.getPrototypeOf(owner)) delete owner[name];
    }
    self.console = new Proxy({}, { get: () => () => {} });

    const canvas = new OffscreenCanvas(width * 2, height * 2);
    const context = canvas.getContext("2d", { willReadFrequently: true }); // Not on the shared GPU.
    context.scale(2, 2);
    context.fillStyle = context.strokeStyle = color;
    answer.postMessage("started");
    try {
      new Function("ctx", "w", "h", "color", code)(context, width, height, color);
      const picture = canvas.transferToImageBitmap();
      answer.postMessage({ picture }, [picture]);
    } catch (error) {
      answer.postMessage({ error: String(error).slice(0, 200) });
    }
  },
  { once: true },
);
