// What appears over the page.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { button } from "./parts.js";

const TOAST_MS = 6000;
const TOASTS_SHOWN = 3;

export const toasts = h("div.toasts", { role: "status" });

/** A passing line. `tone` is "good" or "bad". */
export function toast(text, tone = "good") {
  const element = h(
    "div.toast",
    { class: tone },
    icon({ good: "check", bad: "alert" }[tone] ?? "bell"),
    h("p", text),
    button("Dismiss", () => element.remove(), { kind: "quiet", icon: "close", bare: true }),
  );
  [...toasts.children].find((shown) => shown.textContent === text)?.remove();
  toasts.append(element);
  if (toasts.children.length > TOASTS_SHOWN) toasts.firstChild.remove();
  setTimeout(() => element.remove(), TOAST_MS);
}

/** Resolves to whether the user pressed `yes`. Enter and Escape both mean no. */
export function confirm(title, text, yes = "Yes") {
  const dialog = h(
    "dialog.dialog",
    { "aria-label": title },
    h("h2", title),
    h("p", text),
    h(
      "div.row.end",
      button("Cancel", () => dialog.close(), { autofocus: true }),
      button(yes, () => dialog.close("yes"), { kind: "primary" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
