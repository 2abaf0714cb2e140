// Key presses that a page cannot tell from a person's.

import { Refusal } from "./refusal.js";

const MODIFIERS = { alt: 1, option: 1, control: 2, ctrl: 2, meta: 4, command: 4, cmd: 4, shift: 8 };
const NAMED_KEYS = [
  { key: "Backspace", keyCode: 8 },
  { key: "Tab", keyCode: 9 },
  { key: "Enter", keyCode: 13, text: "\r", alias: "return" },
  { key: "Escape", keyCode: 27, alias: "esc" },
  { key: " ", code: "Space", keyCode: 32, text: " ", alias: "space" },
  { key: "PageUp", keyCode: 33 },
  { key: "PageDown", keyCode: 34 },
  { key: "End", keyCode: 35 },
  { key: "Home", keyCode: 36 },
  { key: "ArrowLeft", keyCode: 37, alias: "left" },
  { key: "ArrowUp", keyCode: 38, alias: "up" },
  { key: "ArrowRight", keyCode: 39, alias: "right" },
  { key: "ArrowDown", keyCode: 40, alias: "down" },
  { key: "Delete", keyCode: 46, alias: "del" },
];

// On macOS these belong to the menu bar, which a key that is sent to the page never reaches.
const COMMANDS = { KeyA: "selectAll", KeyC: "copy", KeyV: "paste", KeyX: "cut", KeyZ: "undo" };
const SHIFTED_COMMANDS = { KeyZ: "redo" };

/** Press a key with any modifiers, such as "Enter" or "Control+A". */
export async function press(page, chord) {
  const names = chord.split(/\+(?=.)/).map((name) => name.replace(/\s/g, "") || name);
  const key = keyNamed(names.pop());
  const held = names.map((name) => MODIFIERS[name.toLowerCase()]);
  if (!key || held.includes(undefined)) throw new Refusal("invalid_key");
  await strike(
    page,
    key,
    held.reduce((all, one) => all | one, 0),
  );
}

export async function type(page, text) {
  for (const character of text.replace(/\r\n?/g, "\n")) {
    // Enter would send a form that is half filled in, and Tab would leave the field.
    if (/[\n\t]/.test(character)) await page.send("Input.insertText", { text: character });
    else await strike(page, keyNamed(character), 0);
  }
}

function keyNamed(name) {
  const lower = name.toLowerCase();
  const named = NAMED_KEYS.find(({ key, alias }) => key.toLowerCase() === lower || alias === lower);
  if (named) return { code: named.key, ...named };
  if ([...name].length !== 1) return null;
  if (!/^[a-z\d]$/.test(lower)) return { key: name, text: name };
  const upper = name.toUpperCase();
  const code = `${/\d/.test(name) ? "Digit" : "Key"}${upper}`;
  return { key: name, text: name, code, keyCode: upper.charCodeAt(0) };
}

/** Control and Command are alike here, so that one flow works on every system. */
function commandsFor(code, modifiers) {
  if (![MODIFIERS.control, MODIFIERS.command].includes(modifiers & ~MODIFIERS.shift)) return [];
  const command = (modifiers & MODIFIERS.shift ? SHIFTED_COMMANDS : COMMANDS)[code];
  return command ? [command] : [];
}

async function strike(page, { key, code, keyCode, text }, modifiers) {
  const event = { key, code, modifiers, windowsVirtualKeyCode: keyCode };
  const typed = modifiers & ~MODIFIERS.shift ? undefined : text;
  const commands = commandsFor(code, modifiers);
  // Sent together, so that no key stays down if the first sets off a navigation or is the last.
  await Promise.all([
    page.send("Input.dispatchKeyEvent", { ...event, type: "keyDown", text: typed, commands }),
    page.send("Input.dispatchKeyEvent", { ...event, type: "keyUp" }),
  ]);
}
