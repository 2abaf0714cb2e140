// One field for each kind of setting. Its `answer()` is undefined until the user has changed it.

import { badge, fill, h, icon } from "../../kit.js";

const OTHER = "other";
const UNAIDED = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
const KINDS = {
  text: textField,
  number: textField,
  switch: switchField,
  list: listField,
  key: keyField,
};

/** `choices()` fetches its pairs of label and value. */
export function makeField(table, description, choices) {
  const id = `setting-${table}-${description.key}`;
  const { label, hint, fixed, kind, has_choices } = description;
  const attributes = { id, disabled: fixed, "aria-describedby": `${id}-about` };
  const make = has_choices && kind !== "list" ? choiceField : KINDS[kind];
  const field = make(description, attributes, choices);
  const refusal = h("p.refusal", { role: "alert" });
  const about = fixed
    ? "Roomtone was started with --set for this, which overrides the page."
    : hint;
  const element = h(
    "div.setting",
    field.before,
    h("div.row", h("label", { for: id }, label), fixed && badge("Set by --set", "warn")),
    field.control,
    h("div", { id: `${id}-about` }, h("small", about), field.note, refusal),
  );

  function refuse(reason) {
    const input = [...element.querySelectorAll("input, select")].findLast((each) => !each.hidden);
    refusal.textContent = reason;
    input.ariaInvalid = reason ? true : null;
    if (reason) input.focus();
  }

  return { ...field, description, element, refuse };
}

function textField({ value, kind }, attributes) {
  const inputmode = kind === "number" ? "decimal" : null;
  const control = h("input", { ...attributes, ...UNAIDED, class: kind, inputmode, value });
  return { control, answer: () => (control.value.trim() === value ? undefined : control.value) };
}

function switchField({ value }, attributes) {
  const control = h("input.switch", { ...attributes, type: "checkbox", checked: value });
  return { control, answer: () => (control.checked === value ? undefined : control.checked) };
}

function choiceField({ value, label }, attributes, choices) {
  const select = h("select", attributes);
  const typed = h("input", { ...UNAIDED, "aria-label": `${label}: something else`, hidden: true });
  let pairs = [];

  function offer(offered) {
    const isOther = select.value === OTHER;
    const isOffered = offered.some(([, each]) => each === value);
    pairs = isOffered ? offered : [[value || "Not chosen", value], ...offered];
    fill(
      select,
      pairs.map(([words], index) => h("option", { value: index }, words)),
      h("option", { value: OTHER }, "Something else…"),
    );
    select.value = isOther ? OTHER : pairs.findIndex(([, each]) => each === value);
  }

  function answer() {
    const chosen = select.value === OTHER ? typed.value : pairs[select.value][1];
    return chosen === value ? undefined : chosen;
  }

  select.addEventListener("change", () => (typed.hidden = select.value !== OTHER));
  offer([]);
  choices().then(offer, () => {}); // Anything can still be typed.
  return { control: [select, typed], answer };
}

function listField({ items, fixed }, attributes) {
  const control = h("input", { ...attributes, ...UNAIDED });
  const removed = new Set();

  function row([id, words]) {
    const box = h("input", { type: "checkbox", disabled: fixed, "aria-label": `Remove ${words}` });
    box.addEventListener("change", () => (box.checked ? removed.add(id) : removed.delete(id)));
    return h("li", h("span.grow", words), h("label.row", box, "Remove"));
  }

  const rows = Object.entries(items).map(row);
  const isChanged = () => control.value.trim() || removed.size;
  return {
    before: rows.length > 0 && h("ul.list", rows),
    control,
    answer: () => (isChanged() ? { add: control.value, remove: [...removed] } : undefined),
  };
}

function keyField({ value: isSaved, variable, label, fixed }, attributes) {
  const control = h("input", { ...attributes, type: "password", autocomplete: "new-password" });
  const box = h("input", { type: "checkbox", "aria-label": `Remove the saved ${label}` });
  const note = h("div.row.kept");

  /** `draft` describes the field as it would be with the form's other changes. */
  function follow(draft) {
    const isLeftBehind = (isSaved || variable) && !(draft.value || draft.variable);
    const words =
      (isLeftBehind && "The address has changed, so the present one will not be sent.") ||
      (variable && `It comes from the variable ${variable}. One that you type takes its place.`) ||
      (isSaved && "One is saved, and is never shown. Type another to replace it.");
    const canRemove = isSaved && !isLeftBehind && !fixed;
    fill(
      note,
      words && [h("small.grow", icon("lock"), words), canRemove && h("label.row", box, "Remove")],
    );
  }

  follow({ value: isSaved, variable });
  return {
    control,
    note,
    follow,
    answer: () => control.value.trim() || (box.checked ? "" : undefined),
  };
}
