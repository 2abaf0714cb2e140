// The menu, and the panel that the address names: #/ID, or #/ID/PATH.

import { fill, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { empty } from "../kit/parts.js";

export const menu = h("nav.menu", { "aria-label": "Panels" });
export const stage = h("main.stage");

const own = (id, title, iconName) => ({
  id,
  title,
  icon: iconName,
  module: `/console/panels/${id}.js`,
});

export async function mountPanels(added) {
  const descriptions = [
    own("home", "Home", "home"),
    own("talk", "Talk", "chat"),
    ...added,
    own("memory", "Memory", "memory"),
    own("theme", "Theme", "smile"),
    own("settings", "Settings", "sliders"),
    own("health", "Health", "plug"),
  ];
  const panels = descriptions.map((description) => new Panel(description));
  fill(
    menu,
    panels.map((panel) => panel.link),
  );
  fill(
    stage,
    panels.map((panel) => panel.root),
  );

  function follow() {
    const [, id, ...path] = location.hash.split("/");
    const wanted = panels.find((panel) => panel.id === id) ?? panels[0];
    for (const panel of panels) panel.show(panel === wanted ? path.join("/") : null);
    document.title = `${wanted.title} · Roomtone`;
  }

  addEventListener("hashchange", follow);
  follow();
}

class Panel {
  #count = h("span.count");
  #listeners = [];
  #path = null;

  constructor({ id, title, icon: iconName, module, styles }) {
    Object.assign(this, { id, title });
    this.root = h("section.panel", { "aria-label": title, "data-panel": id, hidden: true });
    this.root.tabIndex = 0; // The keyboard must be able to scroll one that has no control.
    this.link = h("a", { href: `#/${id}` }, icon(iconName), h("span", title), this.#count);
    this.#mount(module, styles).catch((error) => {
      fill(this.root, empty("alert", `The ${title} panel failed to load`, error.message));
      console.error(error);
    });
  }

  /** `path` is null while another panel is shown. */
  show(path) {
    this.root.hidden = path === null;
    this.link.ariaCurrent = path === null ? null : "page";
    if (path === this.#path) return;
    this.#path = path;
    for (const listener of this.#listeners) listener(path);
  }

  async #mount(module, styles) {
    if (styles) document.head.append(h("link", { rel: "stylesheet", href: styles }));
    const { default: mount } = await import(module);
    await mount(this.root, {
      badge: (count) => fill(this.#count, count || null),
      open: (path = "") => (location.hash = `/${this.id}/${path}`),
      onOpen: (listener) => {
        this.#listeners.push(listener);
        if (this.#path !== null) listener(this.#path);
      },
    });
  }
}
