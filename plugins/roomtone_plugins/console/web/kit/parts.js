// The parts that every panel shares. styles/kit.css gives them their looks.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const busy = new WeakSet();

/** `kind` is "primary", "danger" or "quiet". With `bare`, the label is only for screen readers. */
export function button(label, action, { kind, icon: name, bare, ...attributes } = {}) {
  const named = bare ? { "aria-label": label, title: label } : {};
  const onclick = action && (() => perform(element, action));
  const element = h(
    bare ? "button.button.bare" : "button.button",
    { type: action ? "button" : "submit", class: kind, onclick, ...named, ...attributes },
    name && icon(name),
    !bare && label,
  );
  return element;
}

/** `submit(values)` gets the fields by name. A button with no action submits it. */
export function form(submit, ...children) {
  function onsubmit(event) {
    event.preventDefault();
    return perform(element, () => submit(Object.fromEntries(new FormData(element))));
  }
  const element = h("form", { onsubmit }, children);
  return element;
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/** `tone` is "good", "warn", "bad" or "accent". */
export function badge(text, tone) {
  return h("span.badge", { class: tone }, text);
}

export function header(title, subtitle, ...actions) {
  const words = h("div", h("h1", title), subtitle && h("p", subtitle));
  return h("header.header", words, h("div.row", actions));
}

export function card(title, ...children) {
  return h("section.card", title && h("h2", title), children);
}

export function empty(iconName, title, ...advice) {
  return h("div.empty", icon(iconName), h("h2", title), h("p", advice));
}

/** Ignores a second press meanwhile. `disabled` would cost the control its focus. */
async function perform(control, action) {
  if (busy.has(control)) return;
  busy.add(control);
  control.ariaBusy = true;
  try {
    await action();
  } finally {
    busy.delete(control);
    control.ariaBusy = null;
  }
}
