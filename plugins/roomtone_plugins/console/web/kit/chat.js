// The two halves of a chat: what was said, and the box to say more in.

import { h } from "./dom.js";
import { button } from "./parts.js";

const LONGEST_REQUEST = 4000;

/** Stays at its end as it grows, unless the user has scrolled away. */
export function log(label, ...children) {
  return h("div.log", { role: "log", "aria-label": label, tabindex: 0 }, h("div", children));
}

/** Enter sends, even while `send` is still at work. Words that could not be sent are put back. */
export function composer(label, send) {
  const attributes = { name: "text", rows: 1, maxlength: LONGEST_REQUEST, placeholder: label };
  const input = h("textarea", { ...attributes, "aria-label": label, onkeydown });
  const submit = button("Send", null, { kind: "primary", icon: "send", bare: true });

  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    input.form.requestSubmit();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    try {
      await send(text);
    } catch (error) {
      input.value ||= text;
      throw error;
    }
  }

  return h("form.composer", { onsubmit }, input, submit);
}
