// One plugin's form, and the course of a change: tried, agreed to, started and saved.

import { api, button, confirm, fill, form, h, icon, onStatus } from "../../kit.js";
import { postForLines } from "../../kit/api.js";
import { putInOrder } from "../../kit/dom.js";
import { makeField } from "./fields.js";

const POLL_MS = 250;
const RESTART_MS = 180_000;
const ENDINGS = {
  tried: "Nothing is saved yet.",
  saved: "Saved, and in use.",
  saved_for_next_start: "Saved. A command is using Roomtone, so it applies from the next start.",
};

export class Section {
  #fields = new Map();
  #title = h("h2");
  #body = h("div.fields");
  #report = h("div.report", { role: "status" });
  #downloads = h("div.stack");
  #try = button("Try", () => this.#submit(false));
  #cancel = button("Cancel", () => this.#request.abort(), { kind: "quiet", hidden: true });
  #described = "";
  #drafts = 0;
  #drafting = null;
  #request = null;

  constructor(table) {
    Object.assign(this, { table, route: `console/settings/${table}` });
    const buttons = h(
      "div.row",
      button("Save", null, { kind: "primary" }),
      this.#try,
      this.#cancel,
    );
    const parts = h("div.stack", this.#body, buttons, this.#report, this.#downloads);
    this.element = form(() => this.#submit(true), this.#title, parts);
    this.element.className = "card";
    this.element.addEventListener("change", () => (this.#drafting = this.#redraft()));
    onStatus(({ downloads }) =>
      fill(this.#downloads, this.#request && Object.entries(downloads).map(progress)),
    );
  }

  /** What the user has typed stays, unless the saved settings have changed. */
  show(description) {
    const described = JSON.stringify(description);
    if (described === this.#described) return this.element;
    this.#described = described;
    this.#title.textContent = this.element.ariaLabel = description.title;
    this.#try.textContent = description.has_sample ? "Hear it" : "Try";
    this.#drafts += 1;
    this.#fields = new Map();
    this.#arrange(description.fields, {});
    return this.element;
  }

  #arrange(descriptions, answers) {
    const before = this.#fields;
    const shape = ({ kind, hint, has_choices }) => JSON.stringify([kind, hint, has_choices]);
    this.#fields = new Map(
      descriptions.map((description) => {
        const { key } = description;
        const known = before.get(key);
        known?.follow?.(description);
        if (known && shape(known.description) === shape(description)) return [key, known];
        const choices = () => api.post(`${this.route}/choices/${key}`, { answers });
        const field = makeField(this.table, description, choices);
        // Its value may be one that was typed and not yet saved.
        if (key in answers) field.carried = answers[key];
        return [key, field];
      }),
    );
    const focused = document.activeElement.id;
    const elements = [...this.#fields.values()].map((field) => field.element);
    for (const old of [...this.#body.children]) if (!elements.includes(old)) old.remove();
    putInOrder(this.#body, elements);
    if (document.activeElement === document.body) document.getElementById(focused)?.focus();
  }

  #answers({ withKeys }) {
    const pairs = [...this.#fields]
      .filter(([, field]) => withKeys || field.description.kind !== "key")
      .map(([key, field]) => [key, field.answer() ?? field.carried]);
    return Object.fromEntries(pairs.filter(([, answer]) => answer !== undefined));
  }

  /** An answer can bring up further fields. A bad one is left for Save to explain. */
  async #redraft() {
    const mine = ++this.#drafts;
    const answers = this.#answers({ withKeys: false });
    const draft = await api.post(`${this.route}/fields`, { answers }).catch(() => null);
    if (draft && mine === this.#drafts) this.#arrange(draft.fields, answers);
  }

  async #submit(save) {
    if (this.#request) return;
    for (const field of this.#fields.values()) field.refuse("");
    this.#request = new AbortController();
    this.#say("", "Checking…");
    try {
      await this.#drafting;
      const answers = this.#answers({ withKeys: true });
      if (save && !Object.keys(answers).length) return this.#say("", "Nothing has been changed.");
      await this.#change({ answers, save, accepted: [] });
    } catch (error) {
      if (this.#request.signal.aborted) this.#say("", "Cancelled. Nothing was saved.");
      else this.#say("bad", error.message);
    } finally {
      this.#request = null;
    }
  }

  async #change(submission) {
    const { findings, outcome, key, reason, warnings, change } = await this.#run(submission);
    if (outcome === "warned") {
      const isAgreed = await confirm(
        "Restart Roomtone now?",
        warnings.join(" "),
        "Save and restart",
      );
      if (isAgreed) return this.#change({ ...submission, accepted: warnings });
      return this.#say("", "Nothing was saved.");
    }
    if (outcome === "refused") {
      this.#fields.get(key)?.refuse(reason);
      return this.#say("bad", !this.#fields.has(key) && sentence(reason), "Nothing was saved.");
    }
    if (outcome === "restarting") {
      this.#say("", "Restarting with the new settings…");
      await started(change);
    }
    if (submission.save) {
      this.#described = ""; // Even if it looks the same, as it does with a new key.
      await this.#reload();
    }
    this.#say("good", findings, ENDINGS[outcome] ?? ENDINGS.saved);
  }

  /** Follows the trial. Gives its last report, with what was found. */
  async #run(submission) {
    const findings = new Set();
    this.#cancel.hidden = false;
    try {
      for await (const report of postForLines(this.route, submission, this.#request.signal)) {
        if (report.doing) this.#say("", report.doing);
        if (report.found) findings.add(sentence(report.found));
        if (report.outcome) return { ...report, findings: [...findings] };
      }
    } finally {
      if (document.activeElement === this.#cancel) this.#try.focus();
      this.#cancel.hidden = true;
    }
    throw new Error("Roomtone stopped answering. Check what was saved.");
  }

  async #reload() {
    const all = await api.get("console/settings");
    const own = all.find(({ table }) => table === this.table);
    if (own) this.show(own);
  }

  #say(tone, ...sentences) {
    const words = sentences.flat().filter(Boolean).join(" ");
    const mark = { good: "check", bad: "alert" }[tone];
    fill(this.#report, h("p", { class: tone }, mark && icon(mark), h("span", words)));
  }
}

/** Waits for the restart that a change began. */
async function started(change) {
  const deadline = Date.now() + RESTART_MS;
  while (Date.now() < deadline) {
    const { state, reason } = await api
      .get(`console/settings/changes/${change}`)
      .catch((error) => (error.status ? Promise.reject(error) : {}));
    if (state === "saved") return;
    if (state === "failed")
      throw new Error(
        `It could not start with that, and has gone back to the old settings. ${sentence(reason)}`,
      );
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  throw new Error("Roomtone has not come back from its restart.");
}

function sentence(words) {
  return /[.!?]"?$/.test(words) ? words : `${words}.`;
}

function progress([name, share]) {
  return h("label.row", h("small", `Downloading ${name}`), h("progress.grow", { value: share }));
}
