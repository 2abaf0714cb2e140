// The canvas as the user sees it: the assistant's copy, under the edits that it does not have yet.

import { api, toast } from "/console/kit.js";

const SETTLE_MS = 300;

export class Draft {
  /** Why the assistant would not take the edits. They stay on the screen, to be put right. */
  refusal = "";
  #kept = {};
  #edits = {};
  #route;
  #send;
  #timer;
  #warn = (event) => this.unsent && event.preventDefault();

  /** `send` must call `exchange`, and never twice at once, or an older answer could arrive last. */
  constructor(route, send) {
    this.#route = route;
    this.#send = send;
    addEventListener("beforeunload", this.#warn);
  }

  get data() {
    return { ...this.#kept, ...this.#edits };
  }

  get unsent() {
    return Object.keys(this.#edits).length > 0;
  }

  edit(fields) {
    Object.assign(this.#edits, fields);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#send, SETTLE_MS);
  }

  /** Hand over any edits. Returns the meeting, or null if it is gone. */
  async exchange() {
    const meeting = (this.unsent && (await this.#put())) || (await api.find(this.#route));
    this.#kept = meeting?.canvas ?? {};
    if (meeting?.status !== "active") this.#abandonRefused();
    return meeting;
  }

  close() {
    removeEventListener("beforeunload", this.#warn);
    this.#abandonRefused();
  }

  /** Drop the refused edits, once the user can no longer put them right. */
  #abandonRefused() {
    if (!this.refusal) return;
    toast(`An edit was not kept. ${this.refusal}`, "bad");
    this.#edits = {};
    this.refusal = "";
  }

  async #put() {
    const data = { ...this.#edits };
    try {
      const meeting = await api.put(`${this.#route}/canvas`, { data });
      for (const name in data) if (this.#edits[name] === data[name]) delete this.#edits[name];
      this.refusal = "";
      return meeting;
    } catch (error) {
      if (error.status === 0) throw error;
      this.refusal = error.message;
      return null;
    }
  }
}
