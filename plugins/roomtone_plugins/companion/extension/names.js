// From plain words, such as "the submit button", to the one control that they name.

import { controls, describe, isField, roleOf, wordsIn } from "./outline.js";
import { Refusal } from "./refusal.js";

const MOST_NAMED = 5;
const LOOKS_LIKE_CSS = /[#.:][\p{L}_-]|[[\\]/u;
const TYPED_IN = ["textbox", "searchbox", "spinbutton", "combobox", "date", "time"];
const ROLE_WORDS = new Map(
  Object.entries({
    button: ["button"],
    link: ["link"],
    field: TYPED_IN,
    input: TYPED_IN,
    box: [...TYPED_IN, "checkbox"],
    textbox: TYPED_IN,
    searchbox: TYPED_IN,
    checkbox: ["checkbox"],
    combobox: ["combobox"],
    dropdown: ["combobox"],
    radio: ["radio"],
    tab: ["tab"],
  }),
);

/** A handle to the visible control that fits best, or null. It refuses to choose among equals. */
export async function named(page, selector, { fieldsOnly }) {
  const candidates = (await controls(page)).filter((node) => !fieldsOnly || isField(node));
  // A flow that waits for a `table` does not mean the link "Table of contents".
  const isTags = !fieldsOnly && (await page.call("isTags", selector));
  const isLiteral = isTags || LOOKS_LIKE_CSS.test(selector);
  const tests = testsFor(selector).slice(0, isLiteral ? 1 : undefined);
  const roles = wordsIn(selector).flatMap((word) => ROLE_WORDS.get(word) ?? []);
  for (const fits of tests) {
    const fitting = candidates.filter((node) => node.labels.some(fits));
    const inRole = fitting.filter((node) => roles.includes(roleOf(node)));
    for (const nodes of [inRole, fitting]) {
      const shown = await firstShown(page, nodes);
      if (shown.length > 1) throw await ambiguity(page, shown);
      if (shown.length) return page.node(shown[0].backendDOMNodeId);
    }
  }
  return null;
}

/** The ways in which a name can fit, the closest first. */
function testsFor(selector) {
  const said = wordsIn(selector);
  const core = coreOf(said);
  const is = (words) => (name) => words.length && wordsIn(name).join() === words.join();
  return [
    (name) => name.toLowerCase() === selector.trim().toLowerCase(),
    is(said),
    is(said.slice(said[0] === "the" ? 1 : 0, ROLE_WORDS.has(said.at(-1)) ? -1 : undefined)),
    is(core),
    (name) => core.length && core.every((word) => wordsIn(name).includes(word)),
  ];
}

function coreOf(words) {
  return words.filter((word) => word !== "the" && !ROLE_WORDS.has(word));
}

/** One more than a refusal names, so that it knows whether there are others. */
async function firstShown(page, nodes) {
  const shown = [];
  for (const node of nodes) {
    if (await page.call("isShown", await page.node(node.backendDOMNodeId))) shown.push(node);
    if (shown.length > MOST_NAMED) break;
  }
  return shown;
}

async function ambiguity(page, nodes) {
  const lines = [];
  for (const node of nodes.slice(0, MOST_NAMED)) lines.push(await describe(page, node, true));
  if (nodes.length > MOST_NAMED) lines.push("and more");
  return new Refusal("element_ambiguous", `Several things fit those words: ${lines.join(", ")}.`);
}
