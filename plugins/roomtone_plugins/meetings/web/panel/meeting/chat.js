// What was said in a meeting, and what came of it.

import { button, composer, dialog, field, fill, h, icon, keyed, log } from "/console/kit.js";

export function chat(agentName, say, decide) {
  const [messages, outcomes] = [h("div.messages"), h("ul.outcomes", { "aria-label": "Outcomes" })];
  const typing = h(
    "p.bubble.typing",
    { "aria-label": `${agentName} is answering` },
    h("i"),
    h("i"),
    h("i"),
  );
  const showMessages = keyed(
    messages,
    ([index]) => index,
    ([, message]) => bubble(message),
  );
  const box = composer(`Message ${agentName}`, say);
  const decision = () =>
    field("What was decided?", h("textarea", { name: "text", rows: 3, required: true }));
  const note = button(
    "Note a decision",
    () => dialog("Note a decision", [decision()], "Keep", decide),
    {
      kind: "quiet",
      icon: "plus",
    },
  );

  function show(meeting) {
    showMessages([...meeting.messages.entries()]);
    fill(outcomes, meeting.outcomes.map(outcome));
    typing.hidden = !meeting.answering;
    box.hidden = note.hidden = meeting.status !== "active";
  }

  return { root: h("div.chat", log("Chat", messages, typing), outcomes, note, box), show };
}

function bubble({ role, content }) {
  return h("p.bubble", { class: role === "user" ? "mine" : null }, content);
}

/** An outside tool may post any data, so this shows whatever is there. */
function outcome({ outcomeType, data }) {
  const saved = outcomeType === "artifact";
  const values = Object.values(data ?? {}).flat();
  const words = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
  return h("li", icon(saved ? "file" : "check"), h("span", words.join(", ") || outcomeType));
}
