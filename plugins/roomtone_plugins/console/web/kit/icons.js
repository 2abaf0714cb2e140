// Line icons, each one path on a grid of 24.

import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const box = (x, y, w, h) =>
  `M${x + 2} ${y}h${w - 4}q2 0 2 2v${h - 4}q0 2-2 2h${4 - w}q-2 0-2-2v${4 - h}q0-2 2-2z`;
const MICROPHONE = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21";

const PATHS = {
  alarm: `${ring(12, 13, 7.5)}M12 9v4l2.5 1.5M3 6l3-2.5M21 6l-3-2.5`,
  alert: "M12 4 2.5 20h19zM12 10v4M12 17v.1",
  back: "M19 12H5M11 6l-6 6 6 6",
  bell: "M4.5 17h15L18 14v-4a6 6 0 0 0-12 0v4zM10 20.5h4",
  browser: `${box(3, 4, 18, 16)}M3 9h18M6.5 6.5v.1M9.5 6.5v.1`,
  calendar: `${box(4, 5, 16, 16)}M4 10h16M8.5 3v4M15.5 3v4`,
  chat: "M6 4h12q3 0 3 3v7q0 3-3 3h-7l-5 4v-4q-3 0-3-3V7q0-3 3-3z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  circle: ring(12, 12, 8),
  close: "M6 6l12 12M18 6 6 18",
  file: "M14 3H7Q5 3 5 5v14q0 2 2 2h10q2 0 2-2V8zM14 3v5h5",
  forward: "M5 12h14M13 6l6 6-6 6",
  home: "M3 11.5 12 4l9 7.5M5.5 10v10H10v-5.5h4V20h4.5V10",
  list: "M9 6h11M9 12h11M9 18h11M4.5 6v.1M4.5 12v.1M4.5 18v.1",
  lock: `${box(5, 10, 14, 10)}M8 10V7.5a4 4 0 0 1 8 0V10`,
  memory: "M8 3h8q2 0 2 2v16l-6-4.5L6 21V5q0-2 2-2z",
  microphone: MICROPHONE,
  music: `${ring(6.5, 17.5, 2.5)}${ring(16.5, 15.5, 2.5)}M9 17.5V6l10-2v11.5`,
  muted: `${MICROPHONE}M4 3l16 18`,
  next: "m6 6 9 6-9 6zM18 6v12",
  pause: "M9 6v12M15 6v12",
  pencil: "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  phone: `${box(3, 6, 13, 12)}M16 10.5l5-3v9l-5-3`,
  play: "m8 5 11 7-11 7z",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  plus: "M12 5v14M5 12h14",
  previous: "m18 6-9 6 9 6zM6 6v12",
  refresh: "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 3.5v5h-5",
  save: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  send: "M12 19V5M6 11l6-6 6 6",
  sliders: `M4 7.5h8.5M17.5 7.5H20${ring(15, 7.5, 2.5)}M4 16.5h2.5M11.5 16.5H20${ring(9, 16.5, 2.5)}`,
  smile: `${ring(12, 12, 9)}M9 9.5v1M15 9.5v1M8.5 14.5q3.5 3 7 0`,
  stop: box(6, 6, 12, 12),
  team: `${ring(9, 8, 3.5)}M2.5 20a6.5 6 0 0 1 13 0M16 4.8a3.5 3.5 0 0 1 0 6.4M18 14.5q3.5 1.5 3.5 5.5`,
  timer: `${ring(12, 13.5, 7.5)}M12 9.5v4l2.5 1.5M9.5 2.5h5`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
};

/** Decoration only: the control that holds it needs words of its own. */
export function icon(name) {
  const path = svg("path", { d: PATHS[name] ?? PATHS.circle });
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, path);
}
