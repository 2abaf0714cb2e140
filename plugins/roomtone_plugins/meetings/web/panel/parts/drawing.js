// Runs a model's Canvas 2D code, each piece in a worker of its own that is ended afterwards.

export const SCENE = { width: 480, height: 320 };

const PATIENCE_MS = 3000;
const PICTURES_KEPT = 24;
const SANDBOX = "/sandbox/draw.js";

const trusted = window.trustedTypes?.createPolicy("sandbox", { createScriptURL: () => SANDBOX });
const pictures = new Map();
let queue = Promise.resolve();

/** Resolves to `{ picture }` or `{ error }`. One runs at a time, to leave the voice a core. */
export function drawn({ draw: code, color }) {
  const key = `${color} ${code}`;
  if (!pictures.has(key)) pictures.set(key, (queue = queue.then(() => run(code, color))));
  if (pictures.size > PICTURES_KEPT) pictures.delete(pictures.keys().next().value);
  return pictures.get(key);
}

function run(code, color) {
  const worker = new Worker(trusted?.createScriptURL("") ?? SANDBOX);
  const { port1: answers, port2 } = new MessageChannel();
  let timer;
  return new Promise((resolve) => {
    const giveUp = () => resolve({ error: "It did not finish, so it was stopped." });
    worker.onerror = () => resolve({ error: "The sandbox could not be started." });
    answers.onmessage = ({ data }) => {
      if (data === "started") timer ??= setTimeout(giveUp, PATIENCE_MS);
      else
        resolve(
          data?.picture instanceof ImageBitmap
            ? { picture: data.picture }
            : { error: `${data?.error}` },
        );
    };
    worker.postMessage({ code, color, ...SCENE }, [port2]);
  }).finally(() => {
    clearTimeout(timer);
    answers.close();
    worker.terminate();
  });
}
