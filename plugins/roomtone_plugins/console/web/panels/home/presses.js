// Sends what was pressed, and shows what came of it.

import { api, button, confirm, toast } from "../../kit.js";

let latest;

/** Resolves to whether it was done, and throws the reason for a refusal. */
export async function press(section, request, agreed = []) {
  const answer = await api.post(`console/sections/${section}`, { ...request, agreed });
  if (!answer.question) {
    report(answer);
    return true;
  }
  const goesAhead = await confirm("Are you sure?", answer.question, "Go ahead");
  return goesAhead && press(section, request, [...agreed, answer.question]);
}

/** With no `change`, it is the latest one, wherever that was made. */
export async function undo(change = "") {
  report(await api.post("console/undo", { change }));
}

function report({ text, change }) {
  latest?.remove(); // Only the latest change can be undone.
  latest = text ? toast(text, "good", change && button("Undo", () => undo(change))) : null;
}
