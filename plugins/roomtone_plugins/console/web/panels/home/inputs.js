// The controls for an action's inputs.

import { field, h } from "../../kit.js";

const SETTLE_MS = 250;
let lists = 0;

export const isSlider = (input) => "highest" in input;

/** A labelled box or slider, for a form. */
export function inputField(input) {
  if (isSlider(input)) return field(input.label, range(input));
  const { name, label, value, example, optional, suggestions } = input;
  const list = suggestions.length ? `suggestions-${lists++}` : null;
  const attributes = { name, value, list, placeholder: example, autocomplete: "off" };
  const options = suggestions.map((suggestion) => h("option", { value: suggestion }));
  return field(optional ? `${label} (optional)` : label, [
    h("input.with-example", attributes),
    list && h("datalist", { id: list }, options),
  ]);
}

/** Stands in a row, and sends its value once the hand or the arrow key has come to rest. */
export function slider(input, name, send) {
  let settling;
  const figure = h("span.figure", { "aria-hidden": true }, input.value);
  const show = (value) => (figure.textContent = control.value = value);
  const control = range(input, {
    "aria-label": name,
    oninput: () => show(control.value),
    onchange() {
      clearTimeout(settling);
      settling = setTimeout(settle, SETTLE_MS, control.value);
    },
  });

  async function settle(value) {
    try {
      await send({ [input.name]: value });
    } finally {
      show(input.value); // If it took effect, the row has been drawn again by now.
    }
  }

  return h("label.slider", h("span", input.label), control, figure);
}

function range({ name, value, lowest, highest }, attributes) {
  return h("input", { type: "range", name, min: lowest, max: highest, value, ...attributes });
}
