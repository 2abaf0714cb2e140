// The toolbar popup. It holds no state: it draws what the worker reports.

const CONNECTIONS = { unpaired: "Not paired", waiting: "Not connected", connected: "Connected" };
const REFUSALS = {
  wrong_secret: "Roomtone refused that code. It is wrong, or has been replaced by a new one.",
  secret_rotated: "The pairing code was changed in Roomtone. Pair again with the new one.",
  unpaired: "Roomtone has ended the pairing.",
  replaced: "Another browser has been paired with the same code.",
  protocol_mismatch: "This extension does not match Roomtone's version. Reload it, and pair again.",
};
const MEANINGS = {
  private: "Roomtone cannot see this tab.",
  shared: "Shared. Roomtone can read this site and act on it as you.",
  paused: "Paused. The tab has moved to a site that you have not shared.",
};
const NOT_RUNNING = "Start Roomtone to share a tab. This connects by itself.";

const $ = (selector) => document.querySelector(selector);
let currentTab;
let problem = "";

async function command(type, details) {
  problem = (await chrome.runtime.sendMessage({ type, ...details })).problem;
  await draw();
}

async function draw() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const { value: state } = await chrome.runtime.sendMessage({ type: "state", tab });
  const paired = state.connection !== "unpaired";
  currentTab = tab;

  $("#connection").textContent = CONNECTIONS[state.connection];
  $("#connection").dataset.state = state.connection;
  $("#problem").textContent = problem || REFUSALS[state.refusal] || "";
  $("#problem").hidden = !$("#problem").textContent;
  $("#pairing").hidden = paired;
  $("#paired").hidden = !paired;
  drawTab(tab, state);
  $("#others").hidden = !state.others.length;
  $("#others ul").replaceChildren(...state.others.map(otherTab));
}

function drawTab(tab, { connection, sharing, objection }) {
  const obstacle = objection ?? (connection === "connected" ? null : NOT_RUNNING);
  $("#tab").dataset.sharing = sharing;
  $("#title").textContent = tab.title;
  $("#site").textContent = objection ? "" : new URL(tab.url).origin;
  $("#meaning").textContent =
    objection ?? ((sharing === "private" && obstacle) || MEANINGS[sharing]);
  $("#share").textContent = sharing === "paused" ? "Share this site too" : "Share this tab";
  $("#share").hidden = sharing === "shared";
  $("#share").disabled = Boolean(obstacle);
  $("#unshare").hidden = sharing === "private";
}

function otherTab(tab) {
  const item = $("#other").content.cloneNode(true);
  item.querySelector("span").textContent = tab.title;
  item.querySelector("button").onclick = () => command("unshare", { tab });
  return item;
}

$("#pairing").onsubmit = (event) => {
  event.preventDefault();
  command("pair", { code: $("#code").value });
  event.target.reset();
};
$("#share").onclick = () => command("share", { tab: currentTab });
$("#unshare").onclick = () => command("unshare", { tab: currentTab });
$("#unpair").onclick = () => command("unpair");
chrome.runtime.onMessage.addListener(({ type }) => void (type === "changed" && draw()));
command("reconnect");
