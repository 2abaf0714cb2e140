// What a built-in canvas's view is handed. A plugin's view gets `edit` and `say` alone.

import { empty, fill } from "/console/kit.js";

export class Canvas {
  #kind;
  #draft;
  #root;
  #watchers = new Map();

  constructor(kind, draft, { say, files }) {
    this.#kind = kind;
    this.#draft = draft;
    Object.assign(this, { say, files });
  }

  get data() {
    return this.#draft.data;
  }

  /** The assistant has every edit, so `files` shows them. */
  get settled() {
    return !this.#draft.unsent;
  }

  async mount(root) {
    this.#root = root;
    try {
      if (!this.#kind) throw new Error("The plugin that supplied it is not running.");
      const { default: view } = await import(this.#kind.view || `../canvases/${this.#kind.id}.js`);
      const offered = { edit: (fields) => this.edit(fields), say: this.say };
      const show = view(root, this.#kind.view ? offered : this);
      if (show) this.watch(root, show);
    } catch (error) {
      fill(root, empty("alert", "This canvas cannot be shown", error.message));
      console.error(error);
    }
  }

  /** Replace top-level fields of the data. */
  edit(fields) {
    this.#draft.edit(fields);
    this.update();
  }

  /** Call `show(data)` now and on each update, while `element` is in the view. Returns it. */
  watch(element, show) {
    this.#watchers.set(element, show);
    show(this.data);
    return element;
  }

  update() {
    for (const [element, show] of [...this.#watchers]) {
      if (this.#root.contains(element)) show(this.data);
      else this.#watchers.delete(element);
    }
  }

  /** A path is such as "features.0.title". */
  get(path) {
    return path.split(".").reduce((value, key) => value?.[key], this.data);
  }

  set(path, value) {
    const [name, ...keys] = path.split(".");
    this.edit({ [name]: replaced(this.data[name], keys, value) });
  }

  /** The part of the JSON schema that describes a path, for its limits. */
  schemaOf(path) {
    const whole = this.#kind.schema;
    const resolved = (schema) =>
      schema?.$ref ? whole.$defs[schema.$ref.split("/").at(-1)] : schema;
    return (
      path
        .split(".")
        .reduce((schema, key) => resolved(schema?.items ?? schema?.properties?.[key]), whole) ?? {}
    );
  }
}

function replaced(holder, [key, ...rest], value) {
  if (key === undefined) return value;
  const inner = replaced(holder[key], rest, value);
  return Array.isArray(holder) ? holder.with(key, inner) : { ...holder, [key]: inner };
}
