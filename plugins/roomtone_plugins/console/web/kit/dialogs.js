// What appears over the page.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button, form } from "./parts.js";

const TOAST_MS = 6000;
const TOAST_WITH_BUTTON_MS = 30_000;
const TOASTS_SHOWN = 3;

export const toasts = h("div.toasts", { role: "status" });

/** A passing line, perhaps with a button. `tone` is "good" or "bad". Returns its element. */
export function toast(text, tone = "good", control = null) {
  const element = h(
    "div.toast",
    { class: tone },
    icon({ good: "check", bad: "alert" }[tone] ?? "bell"),
    h("p", text),
    control,
    button("Dismiss", () => element.remove(), { kind: "quiet", icon: "close", bare: true }),
  );
  [...toasts.children].find((shown) => shown.textContent === text)?.remove();
  toasts.append(element);
  if (toasts.children.length > TOASTS_SHOWN) toasts.firstChild.remove();
  setTimeout(() => element.remove(), control ? TOAST_WITH_BUTTON_MS : TOAST_MS);
  return element;
}

/** Resolves to whether the user pressed `yes`. Enter and Escape both mean no. */
export function confirm(title, text, yes = "Yes") {
  return dialog(title, [h("p.muted", text)], yes, () => {});
}

/**
 * A form over the page. It stays open, with the reason, for as long as `submit(values)` throws, and
 * without one if that returns false.
 */
export function dialog(title, fields, action, submit) {
  const refusal = h("p.refusal", { role: "alert" });
  const buttons = [
    button("Cancel", () => element.close()),
    button(action, null, { kind: "primary" }),
  ];
  const body = form(attempt, h("h2", title), fields, refusal, h("div.row.end", buttons));
  const element = h("dialog.dialog", { "aria-label": title }, body);

  async function attempt(values) {
    try {
      refusal.textContent = "";
      if ((await submit(values)) !== false) element.close("done");
    } catch (error) {
      refusal.textContent = error.message;
    }
  }

  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue === "done");
    });
  });
}
