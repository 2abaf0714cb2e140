// Controls that edit one path of a canvas's data. They are never redrawn, so typing is undisturbed.

import { button, capitalised, field, h } from "/console/kit.js";

/** A control with no label. `tag` is "input" or "textarea". */
export function control(canvas, path, tag, attributes) {
  const oninput = () => canvas.set(path, element.value);
  const element = h(tag, { maxlength: canvas.schemaOf(path).maxLength, oninput, ...attributes });
  return canvas.watch(element, () => {
    const value = canvas.get(path) ?? "";
    if (element.value !== value) element.value = value;
  });
}

export function line(canvas, path, label) {
  return field(label, control(canvas, path, "input", { autocomplete: "off" }));
}

export function paragraph(canvas, path, label) {
  return field(label, control(canvas, path, "textarea", { rows: 2 }));
}

export function code(canvas, path, label) {
  return field(label, control(canvas, path, "textarea.code", { spellcheck: "false" }));
}

export function colour(canvas, path, label) {
  return h("label.colour", control(canvas, path, "input", { type: "color" }), h("span", label));
}

export function colours(canvas) {
  const names = ["background", "text", "accent"];
  return h(
    "div.row.colours",
    names.map((name) => colour(canvas, `colors.${name}`, capitalised(name))),
  );
}

/** The items of an array, with `draw(itemPath, index)` for each. A new one starts as `blank`. */
export function list(canvas, path, noun, blank, draw) {
  const items = h("ul.items");
  const change = (how) => canvas.set(path, how(canvas.get(path)));

  function append() {
    change((old) => [...old, blank]);
    items.lastChild.querySelector("input, textarea")?.focus();
  }

  function item(index) {
    const remove = () => change((old) => old.toSpliced(index, 1));
    const options = { kind: "quiet", icon: "close", bare: true };
    return h(
      "li",
      h("div.grow", draw(`${path}.${index}`, index)),
      button(`Remove ${noun} ${index + 1}`, remove, options),
    );
  }

  const add = button(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, append, {
    kind: "quiet",
    icon: "plus",
  });
  return canvas.watch(h("div.editable-list", { "data-noun": noun }, items, add), () => {
    const { length } = canvas.get(path);
    while (items.children.length > length) items.lastChild.remove();
    while (items.children.length < length) items.append(item(items.children.length));
    add.hidden = length >= canvas.schemaOf(path).maxItems;
  });
}
