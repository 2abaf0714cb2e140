// Builds elements. A string is always text: nothing here parses markup.

const CONTROLS = "a[href], button, input, select, summary, textarea";

/** `h("p.note", { title: "Hi", onclick }, "text", child, [more])`. The attributes are optional. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

/** As `h`, for the elements of a drawing. */
export function svg(selector, ...rest) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(create, selector, rest);
}

/** Replace an element's children. The keyboard's focus goes back to the control that had it. */
export function fill(parent, ...children) {
  const refocus = noteFocus(parent);
  parent.replaceChildren(...nodes(children));
  refocus(parent);
  return parent;
}

/** Returns `show(items)`, which keeps `parent` in step with a list, redrawing what changed. */
export function keyed(parent, keyOf, draw) {
  let drawn = new Map();
  return (items) => {
    const next = new Map();
    for (const item of items) {
      const known = drawn.get(keyOf(item));
      const json = JSON.stringify(item);
      next.set(keyOf(item), known?.json === json ? known : { json, node: draw(item) });
    }
    // The focus keeps to its own item: the next one's "Go ahead" is another question.
    const [focusedKey, focused] =
      [...drawn].find(([, { node }]) => node.contains(document.activeElement)) ?? [];
    const refocus = focused && next.has(focusedKey) && noteFocus(focused.node);
    for (const [key, old] of drawn) if (next.get(key) !== old) old.node.remove();
    const elements = [...next.values()].map(({ node }) => node);
    putInOrder(parent, elements);
    if (refocus) refocus(next.get(focusedKey).node);
    drawn = next;
  };
}

/** Make these the first children. One that is in its place is not moved, and so keeps the focus. */
export function putInOrder(parent, elements) {
  elements.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index]);
  });
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.append(...nodes(rest)); // First, since a select's value needs its options.
  for (const [name, value] of Object.entries(attributes)) set(element, name, value);
  if (classes.length) element.classList.add(...classes);
  return element;
}

function set(element, name, value) {
  if (value == null) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (name === "style")
    for (const pair of Object.entries(value)) element.style.setProperty(...pair);
  else if (name === "value") element.value = value;
  else if (typeof value === "boolean" && !name.startsWith("aria-"))
    element.toggleAttribute(name, value);
  else element.setAttribute(name, value);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

/** Returns `refocus(after)`, which finds in `after` the control that had the focus in `before`. */
function noteFocus(before) {
  const focused = document.activeElement;
  const place = controlsOf(before).indexOf(focused);
  return (after) => {
    if (place < 0 || focused === document.activeElement) return;
    const controls = controlsOf(after);
    // A different control could take a key press that was meant for the old one.
    [focused, controls[place], ...controls]
      .find((heir) => heir?.isConnected && nameOf(heir) === nameOf(focused))
      ?.focus({ preventScroll: true });
  };
}

function controlsOf(element) {
  return element.matches(CONTROLS) ? [element] : [...element.querySelectorAll(CONTROLS)];
}

function nameOf(control) {
  return `${control.tagName} ${control.name} ${control.ariaLabel ?? control.textContent}`;
}
