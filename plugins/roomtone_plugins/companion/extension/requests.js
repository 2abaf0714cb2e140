// Carries out what the relay asks. Each action is answered once, with its text or a refusal.

import { ACTIONS } from "./actions.js";
import { Refusal } from "./refusal.js";

export class Requests {
  #shares;
  #reply;
  #running = new Map();

  constructor(shares, reply) {
    this.#shares = shares;
    this.#reply = reply;
  }

  handle(message) {
    switch (message.type) {
      case "act":
        return this.#answer(message);
      case "cancel":
        return this.#running.get(message.id)?.abort(new Refusal("cancelled"));
      case "unshare":
        return this.#shares.end(message.tab);
    }
  }

  cancelAll() {
    for (const controller of this.#running.values()) controller.abort(new Refusal("cancelled"));
  }

  async #answer(request) {
    const { id, seconds } = request;
    const controller = new AbortController();
    const limit = setTimeout(() => controller.abort(new Refusal("action_timeout")), 1000 * seconds);
    this.#running.set(id, controller);
    try {
      this.#reply({ type: "result", id, text: await this.#act(request, controller) });
    } catch (error) {
      const { code, message } = Refusal.from(error);
      this.#reply({ type: "refusal", id, code, text: message });
    } finally {
      clearTimeout(limit);
      this.#running.delete(id);
    }
  }

  async #act({ tab: id, action, options }, controller) {
    if (!ACTIONS.has(action)) throw new Refusal("unknown_action");
    const tab = await this.#shares.require(id);
    try {
      return await tab.run((page) => ACTIONS.get(action)(page, options), controller);
    } catch (error) {
      // A command fails before Chrome says that its tab has gone, so look.
      const open = await chrome.tabs.get(id).catch(() => null);
      if (open && tab.detached && !(error instanceof Refusal)) throw new Refusal("other_extension");
      if (open) throw error;
      if (action === "close") return "Closed.";
      throw new Refusal("tab_closed");
    }
  }
}
