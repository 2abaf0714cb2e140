// Teaching it that one sentence means another, and the list of what it was taught.

import {
  ago,
  api,
  button,
  confirm,
  dialog,
  empty,
  field,
  fill,
  h,
  header,
  keyed,
  sync,
  toast,
} from "../../kit.js";
import { callWords } from "./call.js";

/** The first Enter shows what it would do, and the second saves that. */
export async function teach(sentence = "", meaning = "") {
  let shown;
  const preview = h("div.preview", { role: "status" });
  const input = (name, value, attributes) =>
    h("input", { name, value, required: true, autocomplete: "off", oninput: reset, ...attributes });
  const fields = [
    // To reword a sentence that it knows would teach a second one.
    field("When I say", input("sentence", sentence, { readonly: Boolean(meaning) })),
    field(
      "It means",
      input("meaning", meaning, { autofocus: Boolean(sentence) }),
      "A request that already works, such as “set a timer for ten minutes”.",
    ),
    preview,
  ];

  function show(values, ...words) {
    shown = values;
    fill(preview, words);
    fill(preview.closest("form").querySelector("[type=submit]"), values ? "Save" : "Check");
  }

  function reset() {
    show(null);
  }

  async function submit(values) {
    if (JSON.stringify(values) === JSON.stringify(shown)) return api.post("lessons", values);
    const { calls, outcome } = await api.post("lessons/check", values);
    const lines = calls.map((call) => h("p", callWords(call)));
    show(values, lines, h("p.muted", `${outcome} Nothing has been run.`));
    return false;
  }

  if (await dialog("Teach it a sentence", fields, "Check", submit)) toast("It has learnt that.");
}

export function lessons() {
  const list = h("ul.card.list");
  const none = empty(
    "pencil",
    "Nothing taught yet",
    "Teach it that “pizza time” means “set a pizza timer for twelve minutes”.",
  );
  const show = keyed(list, (lesson) => lesson.id, row);
  const top = header(
    "Taught sentences",
    "Your own words for things that it can do. They work spoken or typed.",
    h("a.button", { href: "#/talk" }, "Back to Talk"),
    button("Teach a sentence", () => teach(), { kind: "primary", icon: "plus" }),
  );
  const root = h("div.lessons.stack", { tabindex: -1, hidden: true }, top, list, none);

  sync("lessons", async () => {
    const taught = await api.get("lessons");
    show(taught);
    list.hidden = !taught.length;
    none.hidden = !list.hidden;
  });

  function row({ id, sentence, meaning, at }) {
    async function remove() {
      const warning = `“${sentence}” goes from what it was taught and from its logs. The whole transcript in Talk is cleared too.`;
      if (!(await confirm("Remove this?", warning, "Remove"))) return;
      await api.delete(`lessons/${id}`);
      root.focus();
    }
    const quiet = (icon) => ({ kind: "quiet", icon, bare: true });
    return h(
      "li",
      h("div.grow", h("strong", sentence), h("p.muted", `Means “${meaning}” · `, ago(at))),
      button(`Change “${sentence}”`, () => teach(sentence, meaning), quiet("pencil")),
      button(`Remove “${sentence}”`, remove, quiet("trash")),
    );
  }

  return root;
}
