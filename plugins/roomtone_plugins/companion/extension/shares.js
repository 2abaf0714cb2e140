// The tabs that the user has shared. The list outlasts the worker, but not the browser.

import { mark, paint, unmark, unmarkAllBut } from "./marks.js";
import { Refusal } from "./refusal.js";
import { SharedTab } from "./tab.js";

const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;
const LONGEST_TITLE = 200;
const LONGEST_URL = 2000;
const REATTACH_MS = 250;

export class Shares {
  #tabs = new Map(); // By id. The last is the one that the user looked at last.
  #marking = new Set();
  #consolePort = null;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  async restore() {
    const { shares = [] } = await chrome.storage.session.get("shares");
    for (const share of shares) {
      const tab = this.#add(share);
      if (tab.detached) this.#reattach(tab);
      else await tab.watch().catch(() => this.end(tab.id));
    }
    await this.#unmarkStrangers();
  }

  get(id) {
    return this.#tabs.get(id);
  }

  async require(id) {
    if (this.#tabs.has(id)) return this.#tabs.get(id);
    const stillOpen = await chrome.tabs.get(id).catch(() => null);
    throw new Refusal(stillOpen ? "tab_not_shared" : "tab_closed");
  }

  /** Why a page can never be shared, or null. */
  objection(address) {
    const url = URL.canParse(address) ? new URL(address) : null;
    if (!/^https?:$/.test(url?.protocol)) return new Refusal("unsupported_page");
    const isConsole = LOOPBACK.test(url.hostname) && Number(url.port || 80) === this.#consolePort;
    return isConsole ? new Refusal("console_protected") : null;
  }

  protectConsole(port) {
    this.#consolePort = port;
  }

  /** `origin` is the site that the user was shown, which the tab may have left since. */
  async share(id, origin) {
    const objection = this.objection(origin);
    if (objection) throw objection;
    const tab = this.#tabs.get(id) ?? (await this.#begin(id));
    tab.origins.add(origin);
    tab.callUnbidden("watchPasswords");
    this.choose(id);
  }

  /** Takes effect before it first waits. */
  async end(id, code = "tab_not_shared") {
    const tab = this.#tabs.get(id);
    if (!this.#tabs.delete(id)) return;
    tab.interrupt(new Refusal(code));
    this.#record();
    await Promise.allSettled([chrome.debugger.detach({ tabId: id }), unmark(tab)]);
  }

  /** Only cancelling is the user's doing. Chrome also detaches for another extension's frame. */
  async detached(id, reason) {
    const tab = this.#tabs.get(id);
    if (reason === "canceled_by_user") return this.end(id);
    if (!tab || tab.detached) return;
    tab.detached = true;
    this.#record();
    await this.#reattach(tab);
  }

  async endAll() {
    await Promise.all([...this.#tabs.keys()].map((id) => this.end(id)));
  }

  choose(id) {
    const tab = this.#tabs.get(id);
    if (!this.#tabs.delete(id)) return;
    this.#tabs.set(id, tab);
    this.#record();
  }

  /** The browser reports a change to any tab, shared or not. */
  async tabChanged(id, { groupId }) {
    const tab = this.#tabs.get(id);
    if (tab && groupId !== undefined) {
      const now = await chrome.tabs.get(id).catch(() => null);
      if (now?.groupId !== tab.group) await this.end(id, now ? "tab_not_shared" : "tab_closed");
    } else if (tab) {
      this.#record();
    } else if (groupId >= 0) {
      await this.#unmarkStrangers();
    }
  }

  /** What Roomtone may know. It learns nothing of where a paused tab has gone. */
  async listing() {
    const open = await chrome.tabs.query({});
    const tabs = open
      .filter(({ id, url }) => this.#tabs.get(id)?.allows(url) && !this.#tabs.get(id).paused)
      .map(({ id, windowId, url, title }) => ({
        id,
        window: windowId,
        url: url.slice(0, LONGEST_URL),
        title: title.slice(0, LONGEST_TITLE).toWellFormed(),
      }));
    const paused = open
      .filter(({ id }) => this.#tabs.has(id) && !tabs.some((shown) => shown.id === id))
      .map(({ id }) => ({ id, sites: [...this.#tabs.get(id).origins] }));
    return { tabs, paused, chosen: [...this.#tabs.keys()].at(-1) ?? null };
  }

  async #begin(id) {
    await chrome.debugger.attach({ tabId: id }, "1.3");
    this.#marking.add(id);
    try {
      const tab = this.#add({ id, group: await mark(await chrome.tabs.get(id)), origins: [] });
      await tab.watch();
      return tab;
    } catch (error) {
      await Promise.allSettled([this.end(id), chrome.debugger.detach({ tabId: id })]);
      throw error;
    } finally {
      this.#marking.delete(id);
    }
  }

  /** Chrome refuses until the frame has gone, and has no event for that. */
  async #reattach(tab) {
    const { id } = tab;
    while (this.#tabs.get(id) === tab) {
      const now = await chrome.tabs.get(id).catch(() => null);
      if (!now) return this.end(id, "tab_closed");
      if (this.objection(now.url)?.code === "unsupported_page") return this.end(id);
      tab.url = now.url;
      if (await attach(id)) {
        if (this.#tabs.get(id) !== tab) return chrome.debugger.detach({ tabId: id });
        tab.resume();
        return this.#record();
      }
      await new Promise((resolve) => setTimeout(resolve, REATTACH_MS));
    }
  }

  #add(share) {
    const tab = new SharedTab(
      share,
      (url) => this.objection(url),
      () => this.#record(),
    );
    this.#tabs.set(tab.id, tab);
    return tab;
  }

  #record() {
    const tabs = [...this.#tabs.values()];
    const shares = tabs.map(({ id, group, origins, detached }) => ({
      id,
      group,
      origins: [...origins],
      detached,
    }));
    chrome.storage.session.set({ shares });
    tabs.forEach(paint);
    this.#changed();
  }

  #unmarkStrangers() {
    return unmarkAllBut((id) => this.#tabs.has(id) || this.#marking.has(id));
  }
}

/** Returns whether Chrome allowed it. */
function attach(tabId) {
  return chrome.debugger.attach({ tabId }, "1.3").then(
    () => true,
    () => false,
  );
}
