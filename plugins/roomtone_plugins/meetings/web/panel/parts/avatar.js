import { h } from "/console/kit.js";

/** An agent's initial, on a colour that its name decides. */
export function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 309 + letter.codePointAt(0)) % 360, 0);
  return h(
    "span.avatar",
    { "aria-hidden": true, style: { "--hue": hue } },
    letters[0]?.toUpperCase(),
  );
}
