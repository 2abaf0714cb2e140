// What it remembers, to read and to delete.

import {
  ago,
  api,
  button,
  capitalised,
  confirm,
  empty,
  fill,
  h,
  header,
  keyed,
  plural,
  sync,
} from "../kit.js";

export default function mount(root, panel) {
  let [facts, found] = [[], []];
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    oninput: () => refresh(),
  });
  const list = h("ul.card.list");
  const note = h("div", { role: "status" });
  const show = keyed(list, (fact) => fact.id, row);
  fill(
    root,
    header("Memory", "What you have asked it to remember. It stays on this machine.", search),
    list,
    note,
  );

  const { refresh } = sync(["tool_result", "erased"], async () => {
    if (root.hidden) return;
    facts = await api.find("memory");
    const words = search.value.trim();
    found = facts?.length && words ? await api.post("memory/search", { words }) : (facts ?? []);
    draw();
  });
  panel.onOpen(refresh);

  function draw() {
    show(found);
    list.hidden = !found.length;
    search.hidden = !facts?.length;
    fill(note, !found.length && whyNone());
  }

  function whyNone() {
    if (!facts) return empty("memory", "Memory is turned off", "The memory plugin is not running.");
    if (facts.length)
      return empty(
        "memory",
        "Nothing fits",
        `It remembers ${plural(facts.length, "other thing")}.`,
      );
    return empty(
      "memory",
      "Nothing remembered yet",
      "Try “Remember that the spare key is under the fern.”",
    );
  }

  function row({ id, text, at }) {
    async function forget() {
      const warning = `“${text}” goes from its memory and its logs. The whole transcript in Talk is cleared too. This cannot be undone.`;
      if (!(await confirm("Forget this?", warning, "Forget"))) return;
      await api.post("memory/delete", { ids: [id] });
      await refresh();
    }
    const remove = button(`Forget “${text}”`, forget, { kind: "quiet", icon: "trash", bare: true });
    return h("li", h("p.grow", capitalised(text)), h("small", ago(at)), remove);
  }
}
