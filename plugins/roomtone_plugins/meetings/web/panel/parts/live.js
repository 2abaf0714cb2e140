// Parts that show a canvas's data, and follow it.

import { button, card, fill, h } from "/console/kit.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Fills `element` with `draw(pick(data))` whenever that value changes, unless it is undefined.
 * `draw` may be async. One runs at a time, and the values that it was too slow for are skipped.
 */
export function live(canvas, element, pick, draw) {
  let shown;
  let busy = false;

  async function follow() {
    const value = pick(canvas.data);
    const json = JSON.stringify(value);
    if (busy || value === undefined || json === shown) return;
    busy = true;
    try {
      const drawn = draw(value);
      fill(element, drawn instanceof Promise ? await drawn : drawn);
      shown = json;
    } catch (error) {
      if (error.status === 0) return; // The reconnection brings an update.
      throw error;
    } finally {
      busy = false;
    }
    if (element.isConnected) follow(); // Once it is removed, what it picks may be gone too.
  }

  return canvas.watch(element, follow);
}

/** For a view with nothing to type in, which can simply be drawn again. */
export function whole(canvas, draw) {
  return live(canvas, h("div.stack"), (data) => data, draw);
}

export function bullets(title, lines, none) {
  return card(
    title,
    lines.length
      ? h(
          "ul.bullets",
          lines.map((line) => h("li", line)),
        )
      : h("p.muted", none),
  );
}

/** The agent's words about the canvas, if it has any. */
export function remark(text) {
  return text && h("p.remark", text);
}

export function figure(number, label, tone) {
  return h("div.card.figure", { class: tone }, h("strong", number), h("small", label));
}

/** Buttons that each send their words to the agent. */
export function prompts(canvas, lines) {
  return h(
    "div.row.prompts",
    lines.map((line) => button(line, () => canvas.say(line))),
  );
}

/** One of several named parts at a time. They are no form controls, so they outlast the meeting. */
export function tabs(parts) {
  const panes = Object.values(parts);
  const handles = Object.keys(parts).map((label, index) => {
    const onkeydown = ({ key }) => key in STEPS && open(index + STEPS[key]).focus();
    return h("span", { role: "tab", onclick: () => open(index), onkeydown }, label);
  });

  function open(wanted) {
    const chosen = handles.at(wanted % handles.length);
    handles.forEach((handle, index) => {
      Object.assign(handle, {
        ariaSelected: handle === chosen,
        tabIndex: handle === chosen ? 0 : -1,
      });
      panes[index].hidden = handle !== chosen;
    });
    return chosen;
  }

  open(0);
  return h("div.stack", h("div.segments", { role: "tablist" }, handles), panes);
}
