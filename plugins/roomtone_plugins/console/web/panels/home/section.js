// Draws any plugin's section. The plugin's side of it is in api.py.

import { api, button, dialog, fill, form, h, icon, keyed, sync } from "../../kit.js";
import { clock } from "../../kit/words.js";
import { inputField, isSlider, slider } from "./inputs.js";
import { press } from "./presses.js";

export class Section {
  #id;
  #heading;
  #rows = h("ul.list");
  #empty = h("p.muted", { hidden: true });
  #problem = h("p.refusal");
  #adding = h("div.adding");
  #drawnForm;
  #show = keyed(
    this.#rows,
    (row) => row.id,
    (row) => this.#row(row),
  );

  constructor({ id, title, icon: iconName, events, every }, changes, isSeen) {
    this.#id = id;
    this.#heading = h("h2", { tabindex: -1 }, icon(iconName), title);
    const parts = [this.#heading, this.#problem, this.#rows, this.#empty, this.#adding];
    this.root = h("section.card", { "aria-label": title }, parts);
    const { refresh, stop } = sync([...changes, ...events], () => isSeen() && this.#load());
    ignoreStrayClicks(this.#rows);
    const polling = setInterval(refresh, every * 1000);
    this.refresh = refresh;
    this.stop = () => {
      clearInterval(polling);
      stop();
    };
  }

  async #load() {
    try {
      this.#draw(await api.get(`console/sections/${this.#id}`));
    } catch (error) {
      if (!error.status) throw error;
      this.#show([]);
      this.#empty.hidden = true;
      this.#problem.textContent = error.message;
    }
  }

  #draw({ rows, empty, problem, add }) {
    this.#show(rows);
    this.#problem.textContent = problem;
    this.#empty.textContent = empty;
    this.#empty.hidden = rows.length > 0 || !empty;
    if (JSON.stringify(add) === this.#drawnForm) return;
    this.#drawnForm = JSON.stringify(add);
    const typed = [...this.#adding.querySelectorAll("input")];
    const next = add && this.#form(add);
    for (const { name, value } of typed) {
      const box = next?.elements.namedItem(name);
      if (box) box.value = value;
    }
    fill(this.#adding, next);
  }

  #row(row) {
    const words = h(
      "div.words",
      h(row.heading ? "h3" : "p", row.title),
      row.detail && h("p.muted", row.detail),
      row.problem && h("p.refusal", row.problem),
    );
    const controls = row.actions.map((action, place) => this.#control(row, action, place));
    const isButton = (control) => control.matches("button");
    return h(
      "li",
      { "data-row": row.id, class: row.heading ? "heading" : null },
      words,
      row.ends_at && clock(row.ends_at),
      h("div.buttons", controls.filter(isButton)),
      controls.filter((control) => !isButton(control)),
    );
  }

  #control(row, { label, icon: iconName, inputs }, place) {
    const name = `${label}: ${row.title}`;
    const send = (values) => this.#press({ row: row.id, action: label, values });
    if (inputs.length === 1 && isSlider(inputs[0])) return slider(inputs[0], name, send);
    const act = async () => {
      try {
        await (inputs.length ? dialog(name, inputs.map(inputField), "Save", send) : send({}));
      } finally {
        this.#recoverFocus(row.id, place);
      }
    };
    const looks = { kind: "quiet", icon: iconName, bare: Boolean(iconName), title: label };
    return button(label, act, { ...looks, "aria-label": name, "data-place": place });
  }

  /** Pause has become Resume, or the row has gone. The next row's button must not get the key. */
  #recoverFocus(id, place) {
    if (document.activeElement !== document.body) return;
    const row = [...this.#rows.children].find((each) => each.dataset.row === id);
    (row?.querySelector(`[data-place="${place}"]`) ?? this.#heading).focus({ preventScroll: true });
  }

  #form({ label, inputs }) {
    const submit = async (values) => {
      // The form may be drawn again meanwhile, so its parts are looked up each time.
      const refuse = (text) => fill(this.#adding.querySelector(".refusal") ?? h("p"), text);
      try {
        refuse("");
        if (!(await press(this.#id, { action: label, values }))) return;
      } catch (error) {
        return refuse(error.message);
      }
      for (const box of this.#adding.querySelectorAll("input:not([list])")) {
        const first = inputs.find(({ name }) => name === box.name)?.value;
        if (box.value === values[box.name]) box.value = first;
      }
    };
    const refusal = h("p.refusal", { role: "alert" });
    return form(submit, inputs.map(inputField), button(label), refusal);
  }

  async #press(request) {
    try {
      await press(this.#id, request);
    } finally {
      await this.refresh();
    }
  }
}

/** When a row goes, the next one slides under the pointer, and must not get half a double click. */
function ignoreStrayClicks(list) {
  let first;
  function onclick(event) {
    const row = event.target.closest("li")?.dataset.row;
    if (event.detail < 2) first = row;
    else if (row !== first) event.stopPropagation();
  }
  list.addEventListener("click", onclick, { capture: true });
}
