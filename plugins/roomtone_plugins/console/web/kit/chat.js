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
  const attributes = { name: "text", rows: 1, placeholder: label };
  const input = h("textarea", { ...attributes, "aria-label": label, onkeydown, oninput: measure });
  const refusal = h("p.refusal", { role: "alert" });
  const submit = button("Send", null, { kind: "primary", icon: "send", bare: true });

  function measure() {
    const length = [...input.value.trim()].length;
    const [has, limit] = [length, LONGEST_REQUEST].map((count) => count.toLocaleString("en"));
    const fits = length <= LONGEST_REQUEST;
    refusal.textContent = fits ? "" : `That is ${has} characters, and the limit is ${limit}.`;
    input.ariaInvalid = !fits;
    return fits;
  }

  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    input.form.requestSubmit();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text || !measure()) return;
    input.value = "";
    try {
      await send(text);
    } catch (error) {
      input.value ||= text;
      throw error;
    }
  }

  return h("form.composer", { onsubmit }, refusal, input, submit);
}
