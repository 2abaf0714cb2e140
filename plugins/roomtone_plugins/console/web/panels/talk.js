// The transcript of every channel, and a box to type in.

import { api, button, composer, empty, fill, h, keyed, log, onStatus, sync } from "../kit.js";
import { capitalised } from "../kit/words.js";
import { lessons } from "./talk/lessons.js";
import { turn } from "./talk/turn.js";

const CHANGES = [
  "heard",
  "understood",
  "reply",
  "spoken",
  "tool_call",
  "tool_result",
  "turn_done",
  "erased",
];
const EXAMPLES = [
  "What time is it?",
  "Set a timer for five minutes",
  "Add milk to the shopping list",
];

export default function mount(root, panel) {
  const tell = (text) => api.post("tell", { text });
  const turns = h("div.turns");
  const show = keyed(turns, (entry) => `${entry.at} ${entry.turn}`, turn);
  const name = h("span");
  const welcome = h(
    "div.welcome",
    { hidden: true },
    empty("chat", "Nothing said yet", "Say “", name, "” and ask, or type below."),
    h(
      "div.row",
      EXAMPLES.map((text) => button(text, () => tell(text))),
    ),
  );
  const box = composer("Type a request", tell);
  const link = h("a.button.quiet", { href: "#/talk/taught" }, "Taught sentences");
  const chat = [
    h("div.tools.row.end", h("h1.unseen", "Talk"), link),
    log("Transcript", welcome, turns),
    box,
  ];
  const taught = lessons();
  fill(root, chat, taught);

  const { refresh } = sync(CHANGES, async () => {
    const entries = await api.get("console/transcript");
    welcome.hidden = entries.length > 0;
    show(entries);
  });
  let questions = "";
  onStatus((status) => {
    name.textContent = capitalised(status.name);
    const open = Object.keys(status.confirmations).join();
    if (open !== questions) refresh(); // No event says that one has lapsed.
    questions = open;
  });
  panel.onOpen((path) => {
    taught.hidden = path !== "taught";
    for (const part of chat) part.hidden = !taught.hidden;
    if (!taught.hidden) taught.focus();
    else if (path !== null && matchMedia("(pointer: fine)").matches) box.elements.text.focus();
  });
}
