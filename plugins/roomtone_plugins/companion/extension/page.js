// A shared tab for the length of one action. Nothing is sent once the action has been aborted, or
// while the tab is on a site that the user has not allowed.

import { dispatcher } from "./in-page/functions.js";
import { secrets } from "./in-page/secrets.js";
import { tree } from "./in-page/tree.js";
import { named } from "./names.js";
import { recall, referenceIn } from "./outline.js";
import { Refusal } from "./refusal.js";

const IN_PAGE = `(${dispatcher})((${tree})(), ${secrets})`;
const APPEAR_MS = 4000;
const LOAD_MS = 10_000;
const POLL_MS = 50;
const FOR_FIELDS = new Set(["beginFill", "beginTyping"]);
const MAY_PASS = new Set([
  "element_not_found",
  "element_hidden",
  "element_disabled",
  "element_covered",
]);

export class Page {
  #signal;
  #handles = crypto.randomUUID();

  constructor(tab, signal) {
    this.tab = tab;
    this.#signal = signal;
  }

  /** Throws unless the tab is on an allowed site at this moment. */
  async vouch() {
    this.#signal.throwIfAborted();
    const deadline = Date.now() + APPEAR_MS;
    while (this.tab.detached) {
      if (Date.now() >= deadline) {
        throw this.tab.refusalFor(this.tab.url) ?? new Refusal("other_extension");
      }
      await this.sleep(POLL_MS);
    }
    await this.tab.locate();
    this.#check();
  }

  async send(method, parameters) {
    this.#check();
    return this.tab.command(method, parameters);
  }

  /** The one command that may be sent from any site. The caller has checked where it leads. */
  async navigate(url) {
    this.#signal.throwIfAborted();
    return this.tab.command("Page.navigate", { url });
  }

  /** Run a function of in-page/functions.js, where the page's own scripts cannot reach or alter it. */
  async call(name, ...values) {
    const { result, exceptionDetails } = await this.send("Runtime.callFunctionOn", {
      functionDeclaration: `(name, ...values) => (self.roomtone ??= ${IN_PAGE})(name, values)`,
      executionContextId: await this.#world(),
      arguments: [name, ...values].map((value) => (value?.objectId ? value : { value })),
      awaitPromise: true,
      objectGroup: this.#handles,
    });
    if (exceptionDetails) throw new Error("a script failed in the page.");
    if (result.subtype === "node") return { objectId: result.objectId };
    const { value, refusal } = JSON.parse(result.value);
    if (refusal) throw new Refusal(refusal);
    return value;
  }

  /** A handle, for `call`, to the element that a reference, a CSS selector or plain words name. */
  async element(selector, fieldsOnly = false) {
    const reference = referenceIn(selector);
    if (reference) return this.node(await recall(this, reference));
    const match = await this.call("query", selector);
    // "Title" is also CSS for the page's <title>, which nobody can click or fill in.
    const mayBeWords = /^[\p{L}\s]+$/u.test(selector);
    if (match && (!mayBeWords || (await this.call("serves", match, fieldsOnly)))) return match;
    const element = (await named(this, selector, { fieldsOnly })) ?? match;
    if (element) return element;
    const isBrokenCss = selector.includes("[") && !(await this.call("isCss", selector));
    throw new Refusal(isBrokenCss ? "invalid_selector" : "element_not_found");
  }

  async node(backendNodeId) {
    const { object } = await this.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId: await this.#world(),
      objectGroup: this.#handles,
    });
    return { objectId: object.objectId };
  }

  /** A handle keeps its element in memory for as long as the document lives. */
  release() {
    this.tab.command("Runtime.releaseObjectGroup", { objectGroup: this.#handles }).catch(() => {});
  }

  /** `call` on an element, allowing it a while to appear and become usable. */
  async on(selector, name, values = [], patienceMs = APPEAR_MS) {
    const deadline = Date.now() + patienceMs;
    for (;;) {
      try {
        return await this.call(name, await this.element(selector, FOR_FIELDS.has(name)), ...values);
      } catch (error) {
        const mayPass = MAY_PASS.has(error.code) || !(error instanceof Refusal); // As it navigates.
        if (!mayPass || Date.now() >= deadline) throw error;
      }
      await this.sleep(POLL_MS);
    }
  }

  /** Let a navigation that was just set off arrive, so that the next action meets the new page. */
  async settle() {
    if (this.tab.detached) return;
    await this.call("nextTask").catch(() => {}); // It fails if the document has already gone.
    const deadline = Date.now() + LOAD_MS;
    while (this.tab.loading && Date.now() < deadline) await this.sleep(POLL_MS);
    this.tab.loading = false;
  }

  async sleep(milliseconds) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.#signal.throwIfAborted();
  }

  #check() {
    this.#signal.throwIfAborted();
    const refusal = this.tab.refusalFor(this.tab.url);
    if (refusal) throw refusal;
  }

  async #world() {
    await this.vouch();
    const world = { frameId: this.tab.frameId, worldName: "roomtone" };
    return (await this.send("Page.createIsolatedWorld", world)).executionContextId;
  }
}
