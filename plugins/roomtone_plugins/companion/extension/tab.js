// One shared tab: the sites that the user allowed in it, and the actions that wait their turn.

import { Page } from "./page.js";
import { Refusal } from "./refusal.js";

export class SharedTab {
  url = "";
  loading = false;
  /** What `find` and `snapshot` have named in the present document: reference → element. */
  references = new Map();
  #objection;
  #moved;
  #document;
  #dialogOpen = false;
  #running = new Set();
  #queue = Promise.resolve();

  constructor({ id, group, origins, detached = false }, objection, moved) {
    this.id = id;
    this.group = group;
    this.origins = new Set(origins);
    /** Chrome has taken the debugger away for now. The tab is still shared. */
    this.detached = detached;
    this.#objection = objection;
    this.#moved = moved;
  }

  /** It is on a site that the user has not allowed. */
  get paused() {
    return !this.allows(this.url);
  }

  allows(url) {
    return !this.refusalFor(url);
  }

  refusalFor(url) {
    const objection = this.#objection(url);
    return objection ?? (this.origins.has(new URL(url).origin) ? null : new Refusal("new_origin"));
  }

  /** A debugger command, unchecked. Actions send theirs through a `Page`. */
  command(method, parameters) {
    return chrome.debugger.sendCommand({ tabId: this.id }, method, parameters);
  }

  async watch() {
    this.url = (await chrome.tabs.get(this.id)).url;
    const { attached } = (await chrome.debugger.getTargets()).find((t) => t.tabId === this.id);
    if (!attached) throw new Refusal("tab_not_shared");
    this.#listen();
  }

  /** The debugger is back, and whatever happened meanwhile has been missed. */
  resume() {
    this.detached = this.loading = this.#dialogOpen = false;
    this.#listen();
    this.callUnbidden("watchPasswords");
  }

  #listen() {
    // Not awaited: a page that is showing a dialog answers nothing.
    Promise.allSettled([
      this.command("Page.enable"),
      // A tab in the background would otherwise have no focus, and be slow to take input.
      this.command("Emulation.setFocusEmulationEnabled", { enabled: true }),
      this.locate(),
    ]);
  }

  /** Ask the page itself where it is, which events may not have told yet. */
  async locate() {
    const { frameTree } = await this.command("Page.getFrameTree");
    this.#note(frameTree.frame);
  }

  /** Run `action` with a `Page` once earlier ones have ended. It rejects as soon as it is aborted. */
  run(action, controller) {
    const { signal } = controller;
    const aborted = new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    const started = this.#queue.then(() => {
      if (this.#dialogOpen) throw new Refusal("dialog_open");
      const page = new Page(this, signal);
      return action(page).finally(() => page.release());
    });
    const outcome = Promise.race([aborted, started]);
    this.#running.add(controller);
    this.#queue = Promise.allSettled([this.#queue, outcome]);
    return outcome.finally(() => this.#running.delete(controller));
  }

  /** Chrome draws only a window's active tab. Returns a function that restores the user's own. */
  async bringForward() {
    const { windowId, active } = await chrome.tabs.get(this.id);
    if (active) return async () => {};
    const [before] = await chrome.tabs.query({ windowId, active: true });
    await chrome.tabs.update(this.id, { active: true });
    return () => chrome.tabs.update(before.id, { active: true });
  }

  interrupt(refusal) {
    for (const controller of this.#running) controller.abort(refusal);
  }

  /** An event of the debugger protocol. */
  observe(method, { frame, frameId, disposition = "currentTab" }) {
    const inMainFrame = frame ? !frame.parentId : frameId === this.frameId;
    switch (method) {
      case "Page.frameRequestedNavigation":
      case "Page.frameStartedLoading":
        this.loading ||= inMainFrame && disposition === "currentTab";
        break;
      case "Page.frameStoppedLoading":
      case "Page.navigatedWithinDocument":
        this.loading &&= !inMainFrame;
        break;
      case "Page.frameNavigated":
        if (inMainFrame) this.#arrive(frame);
        else this.callUnbidden("watchPasswords");
        break;
      case "Page.domContentEventFired":
        this.loading = false;
        this.callUnbidden("watchPasswords");
        break;
      case "Page.javascriptDialogOpening":
        this.#dialogOpen = true;
        this.interrupt(new Refusal("dialog_open"));
        break;
      case "Page.javascriptDialogClosed":
        this.#dialogOpen = false;
    }
  }

  /** Housekeeping in the page, which belongs to no action and may fail as the page goes. */
  async callUnbidden(name) {
    await new Page(this, new AbortController().signal).call(name).catch(() => {});
  }

  #arrive(frame) {
    this.#note(frame);
    this.references.clear();
    this.#moved();
  }

  #note(frame) {
    if (frame.loaderId !== this.#document) this.references.clear();
    this.#document = frame.loaderId;
    this.frameId = frame.id;
    this.url = addressOf(frame);
  }
}

function addressOf(frame) {
  return frame.unreachableUrl ?? frame.url;
}
