// Numbers and times as people say them.

import { h } from "./dom.js";

export const UNANSWERED = "The question was not answered, so nothing was done about it.";

const AGEING_MS = 30_000;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

setInterval(() => {
  for (const element of document.querySelectorAll("time[data-moment]")) {
    element.textContent = since(element.dataset.moment);
  }
}, AGEING_MS);

export function capitalised(text) {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

export function plural(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** An element that says "5 minutes ago", and keeps up. `moment` is as `time.time` gives it. */
export function ago(moment) {
  return h("time", { "data-moment": moment }, since(moment));
}

function since(moment) {
  const minutes = Math.floor((Date.now() / 1000 - moment) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return new Date(moment * 1000).toLocaleDateString("en", { dateStyle: "medium" });
}

/** An element that counts down to `end`, which is as `time.time` gives it. */
export function clock(end) {
  const element = h("span.clock", { role: "timer" });
  function tick() {
    const left = end - Date.now() / 1000;
    element.textContent = countdown(left);
    if (left > 0) setTimeout(() => element.isConnected && tick(), (left % 1) * 1000 + 10);
  }
  tick();
  return element;
}

function countdown(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export function duration(ms) {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}
