// The accessibility tree as short lines, each beginning with a reference if it can be acted on:
//
//   @sign-in-7 button "Sign in"
//
// A reference spells its element's name, so that a question about a call can be understood.

import { Refusal } from "./refusal.js";

const SNAPSHOT_CHARACTERS = 6000;
const MOST_MATCHES = 20;
const LONGEST_NAME = 120;
const LONGEST_SLUG = 30;
const FIELDS = new Set("combobox searchbox slider spinbutton textbox date time".split(" "));
const CONTROLS = new Set([
  ...FIELDS,
  ..."button checkbox link option radio summary switch tab treeitem".split(" "),
  ..."menuitem menuitemcheckbox menuitemradio".split(" "),
]);
const CONTENT = new Set(["heading", "image", "text"]);
const STATES = ["checked", "pressed", "selected", "expanded", "disabled"];
const PLAIN_ROLES = {
  StaticText: "text",
  DisclosureTriangle: "summary",
  Date: "date",
  DateTime: "date",
  InputTime: "time",
  Iframe: "frame",
  IframePresentational: "frame",
  EmbeddedObject: "frame",
  PluginObject: "frame",
};

// It counts across tabs and documents, so that an old reference never names a new element.
let referencesMade = 0;

export async function snapshot(page) {
  const lines = [];
  let room = SNAPSHOT_CHARACTERS;
  for (const node of await readPage(page)) {
    const line = await describe(page, node, isControl(node));
    if ((room -= line.length + 1) < 0) return [...lines, "(Cut short. Use find.)"].join("\n");
    lines.push(line);
  }
  return lines.join("\n") || "The page is empty.";
}

/** Elements with every word in their name or role. Controls lead, and then the closest fits. */
export async function find(page, query) {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (await readPage(page)).filter((node) => {
    const said = `${node.words} ${roleOf(node)}`.toLowerCase();
    return words.every((word) => said.includes(word));
  });
  if (!matches.length)
    throw new Refusal("element_not_found", "Nothing on the page has those words.");
  matches.sort((a, b) => isControl(b) - isControl(a) || a.words.length - b.words.length);
  const lines = [];
  for (const node of matches.slice(0, MOST_MATCHES)) lines.push(await describe(page, node, true));
  if (matches.length > MOST_MATCHES) lines.push(`(And ${matches.length - MOST_MATCHES} more.)`);
  return lines.join("\n");
}

/** The links, buttons and fields, in the page's order. */
export async function controls(page) {
  return (await readPage(page)).filter(isControl);
}

/** The whole result of `find` may be given as a selector, and means its best match. */
export function referenceIn(selector) {
  return /^\s*(@\S+)/.exec(selector)?.[1];
}

/** The node behind a reference, unless the page has since removed it or given it another name. */
export async function recall(page, reference) {
  const known = page.tab.references.get(reference);
  if (known) {
    const query = { backendNodeId: known.id, fetchRelatives: false };
    const tree = await page.send("Accessibility.getPartialAXTree", query).catch(() => null);
    if (tree?.nodes.some((node) => nameOf(node) === known.name)) return known.id;
  }
  throw new Refusal("stale_reference");
}

/**
 * Each node gets `words`, which is its name, and `labels`, with those that the name overrides.
 * They lack any secret field's value that a label brought in.
 */
async function readPage(page) {
  const nodes = await readTree(page);
  const secrets = await page.call("unhiddenSecrets");
  const hide = (name, secret) => name.replaceAll(` ${secret} `, " … ");
  const safe = (name) => secrets.reduce(hide, ` ${tidy(name)} `).trim();
  return nodes.map((node) => {
    const overridden = (node.name?.sources ?? []).map(({ value }) => value?.value);
    const labels = [nameOf(node), ...overridden].map(safe);
    return { ...node, words: labels[0], labels: labels.filter(Boolean) };
  });
}

/** The nodes that are worth a line, in the page's order. A frame is one only if it is not read. */
async function readTree(page, frameId) {
  const { nodes } = await page.send("Accessibility.getFullAXTree", { frameId });
  const listed = [];
  for (const node of worthListing(nodes)) {
    const inside = roleOf(node) === "frame" && (await readFrame(page, node).catch(() => null));
    listed.push(...(inside || [node]));
  }
  return listed;
}

/** The debugger would read any frame. Asking twice catches one that navigates meanwhile. */
async function readFrame(page, { backendDOMNodeId: backendNodeId }) {
  const frame = await page.node(backendNodeId);
  if (await page.call("isForeignFrame", frame)) return null;
  const { node } = await page.send("DOM.describeNode", { backendNodeId });
  const inside = node.frameId && (await readTree(page, node.frameId));
  return (await page.call("isForeignFrame", frame)) ? null : inside;
}

function worthListing(nodes) {
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));

  function* walk(node, spokenFor) {
    const role = node.ignored ? "" : roleOf(node);
    const says = CONTENT.has(role) && !spokenFor && /[\p{L}\p{N}]/u.test(nameOf(node));
    const listed = node.backendDOMNodeId && (CONTROLS.has(role) || says || role === "frame");
    if (listed) yield node;
    if (FIELDS.has(role)) return; // Its children spell out its value, which may be a password.
    for (const child of node.childIds ?? []) {
      if (byId.has(child)) yield* walk(byId.get(child), spokenFor || (listed && nameOf(node)));
    }
  }
  const listed = [...walk(nodes[0], false)];
  const isLabel = (node, index) =>
    roleOf(node) === "text" &&
    [listed[index - 1], listed[index + 1]].some(
      (beside) => beside && isControl(beside) && nameOf(beside) === nameOf(node),
    );
  return listed.filter((node, index) => !isLabel(node, index));
}

export async function describe(page, node, withReference) {
  const parts = [roleOf(node), quote(node.words)];
  if (withReference) parts.unshift(refer(page.tab.references, node));
  if (roleOf(node) === "frame") parts.push("left out: another site's");
  if (isField(node)) {
    if (await page.call("isSecret", await page.node(node.backendDOMNodeId))) parts.push("secret");
    else if (node.value?.value) parts.push("=", quote(String(node.value.value)));
  }
  for (const { name, value } of node.properties ?? []) {
    if (STATES.includes(name) && String(value.value) === "true") parts.push(name);
  }
  return parts.join(" ");
}

function refer(references, node) {
  const [id, name] = [node.backendDOMNodeId, nameOf(node)];
  for (const [reference, known] of references) {
    if (known.id === id && known.name === name) return reference;
  }
  const opening = wordsIn(node.words).slice(0, 4).join("-") || roleOf(node);
  const slug = [...opening].slice(0, LONGEST_SLUG).join("");
  const reference = `@${slug}-${++referencesMade}`;
  references.set(reference, { id, name });
  return reference;
}

export function wordsIn(text) {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function isControl(node) {
  return CONTROLS.has(roleOf(node));
}

export function isField(node) {
  return FIELDS.has(roleOf(node));
}

export function roleOf(node) {
  const role = node.role?.value;
  const has = (property) => node.properties?.some(({ name }) => name === property);
  const isEditor = role === "generic" && has("editable") && has("focusable");
  return isEditor ? "textbox" : (PLAIN_ROLES[role] ?? role);
}

function nameOf(node) {
  return tidy(node.name?.value);
}

function tidy(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

function quote(text) {
  return JSON.stringify(text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME)}…` : text);
}
