// All that a plugin's panel may import. docs/console.md describes it. The files behind are private.

export { api } from "./kit/api.js";
export { composer, log } from "./kit/chat.js";
export { confirm, dialog, toast } from "./kit/dialogs.js";
export { fill, h, keyed, svg } from "./kit/dom.js";
export { icon } from "./kit/icons.js";
export { on, onStatus, sync } from "./kit/live.js";
export { badge, button, card, empty, field, form, header } from "./kit/parts.js";
export { ago, capitalised, plural } from "./kit/words.js";
