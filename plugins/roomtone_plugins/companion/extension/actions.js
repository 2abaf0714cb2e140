// The sixteen actions. Each takes a `Page` and its arguments, and answers with text.

import * as keyboard from "./keyboard.js";
import * as outline from "./outline.js";
import { Refusal } from "./refusal.js";

const LONGEST_TEXT = 16_000;
const LONGEST_LINE = 2000;
const LARGEST_PICTURE = 8_000_000;
const LONGEST_SIDE = 8000;
const WAIT_FOR_ELEMENT_MS = 10_000;

/** What was read is handed over only if the tab is still on an allowed site afterwards. */
const reading = (read) => async (page, options) => {
  await page.vouch();
  const text = await read(page, options);
  await page.vouch();
  return text.toWellFormed();
};

/** An act that leads to another site has still been done. It is the next that is refused. */
const acting = (done, act) => async (page, options) => {
  await page.vouch();
  await act(page, options);
  await page.settle();
  return page.tab.paused ? `${done} The tab is now on a site that is not shared.` : done;
};

export const ACTIONS = new Map(
  Object.entries({
    open,
    close,
    snapshot: reading(outline.snapshot),
    find: reading((page, { query }) => outline.find(page, query.trim())),
    get_text: reading(getText),
    get_title: reading((page) => page.call("title", LONGEST_LINE)),
    get_url: reading((page) => page.call("url", LONGEST_LINE)),
    is_visible: reading(isVisible),
    screenshot: reading(screenshot),
    scroll: reading(scroll),
    wait: reading(wait),
    click: acting("Clicked.", click),
    hover: acting("The pointer is over it.", hover),
    fill: acting("Filled in.", fill),
    type: acting("Typed.", type),
    press: acting("Pressed.", press),
  }),
);

/** This also works from a site that is not shared, as the way back from it. */
async function open(page, { url }) {
  const { tab } = page;
  const base = tab.paused ? undefined : tab.url;
  const address = URL.canParse(url, base) ? new URL(url, base).href : url;
  const refusal = tab.refusalFor(address);
  if (refusal) throw refusal;
  const { errorText } = await page.navigate(address);
  await page.settle();
  await page.vouch();
  if (errorText) throw new Refusal("navigation_failed", `The page did not load: ${errorText}.`);
  return "Opened.";
}

async function close(page) {
  await page.vouch();
  await chrome.tabs.remove(page.tab.id);
  return "Closed.";
}

async function getText(page, { selector }) {
  const limit = LONGEST_TEXT + 1;
  const text = await (selector ? page.on(selector, "text", [limit]) : page.call("allText", limit));
  return text.length < limit ? text : `${text.slice(0, LONGEST_TEXT)}\n(Cut short.)`;
}

async function isVisible(page, { selector }) {
  try {
    return (await page.call("isVisible", await page.element(selector))) ? "yes" : "no";
  } catch (error) {
    if (["element_not_found", "stale_reference"].includes(error.code)) return "no";
    throw error;
  }
}

/** Answers with a PNG in base64. */
async function screenshot(page, options) {
  const area = await areaFor(page, options);
  await page.call("maskSecrets");
  const putBack = await page.tab.bringForward();
  try {
    const { data } = await page.send("Page.captureScreenshot", area);
    if (0.75 * data.length > LARGEST_PICTURE) throw new Refusal("too_large");
    return data;
  } finally {
    await Promise.allSettled([putBack(), page.tab.callUnbidden("unmaskSecrets")]);
  }
}

async function areaFor(page, { selector, full_page: wholePage }) {
  if (!selector && !wholePage) return {};
  const box = selector
    ? await page.on(selector, "box").catch(withoutPageWords)
    : (await page.send("Page.getLayoutMetrics")).cssContentSize;
  const [width, height] = [box.width, box.height].map((side) => Math.min(side, LONGEST_SIDE));
  return { clip: { ...box, width, height, scale: 1 }, captureBeyondViewport: true };
}

/** What a screenshot answers is trusted, so it must not quote the page. */
function withoutPageWords(error) {
  throw error.code === "element_ambiguous" ? new Refusal(error.code) : error;
}

async function scroll(page, { x, y }) {
  const share = await page.call("scroll", x ?? 0, y ?? null);
  return `Scrolled to ${Math.round(100 * share)}% of the page.`;
}

async function wait(page, { selector, duration_ms: milliseconds }) {
  if (!selector) {
    await page.sleep(milliseconds ?? 0);
    await page.settle();
    return "Waited.";
  }
  await page.on(selector, "requireVisible", [], milliseconds ?? WAIT_FOR_ELEMENT_MS);
  return "It is there.";
}

async function hover(page, { selector }) {
  const point = await page.on(selector, "aim");
  await page.send("Input.dispatchMouseEvent", { type: "mouseMoved", ...point });
}

async function click(page, { selector }) {
  await hover(page, { selector });
  // Aimed again, because the page may have moved things when the pointer arrived.
  const event = { ...(await page.on(selector, "aim")), button: "left", clickCount: 1 };
  await Promise.all([
    page.send("Input.dispatchMouseEvent", { type: "mousePressed", ...event }),
    page.send("Input.dispatchMouseEvent", { type: "mouseReleased", ...event }),
  ]);
}

async function fill(page, { selector, value }) {
  if ((await page.on(selector, "beginFill", [value])) === "set") return;
  await (value ? page.send("Input.insertText", { text: value }) : keyboard.press(page, "Delete"));
}

async function type(page, { selector, text }) {
  await (selector ? page.on(selector, "beginTyping") : page.call("requireFocusOnThisSite"));
  await keyboard.type(page, text);
}

async function press(page, { key }) {
  await page.call("requireFocusOnThisSite");
  await keyboard.press(page, key);
}
