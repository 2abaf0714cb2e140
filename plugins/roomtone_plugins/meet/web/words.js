// A call in a few words.

import { badge, capitalised } from "/console/kit.js";

const STATES = { joining: "Joining", waiting: "Waiting to be let in", in_call: "In the call" };
const ENDINGS = { left: "Left", alone: "Left, alone", ended: "Ended", removed: "Removed" };

export function title({ url }) {
  const { host, pathname } = new URL(url);
  return host + pathname.replace(/\/$/, "");
}

export function stateBadge({ state, outcome }) {
  if (!outcome) return badge(STATES[state], "accent");
  if (outcome in ENDINGS) return badge(ENDINGS[outcome]);
  return badge(capitalised(outcome.replaceAll("_", " ")), "bad");
}

export function clock(moment) {
  return new Date(moment * 1000).toLocaleTimeString([], { timeStyle: "short" });
}

export function length(seconds) {
  return seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
