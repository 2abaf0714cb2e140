// What is known of Meet's page, traps included. `?then=` is admit, open, deny or wait: how the
// request to join goes. `?notice=TEXT` and `?captcha` stop it at the door. With `?signed-in` there is
// no field for a name, and asking only greys the button out. `?join=LABEL` renames that button.

const query = new URLSearchParams(location.search);
const then = query.get("then") ?? "admit";
const signedIn = query.has("signed-in");
const media = navigator.mediaDevices.getUserMedia({ audio: true, video: true });
const on = { microphone: false, camera: false, captions: false };
const rows = [];

function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  element.className = Math.random().toString(36).slice(2); // Class names rotate.
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.onclick = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function button(label, action, tag = "button") {
  const element = h(tag, { role: "button", "aria-label": label }, h("i", {}, "icon_name"));
  element.onclick = () => {
    send("test", ["pressed", element.ariaLabel]);
    action?.(element);
  };
  return element;
}

function textButton(text, action) {
  const element = button("", action);
  element.removeAttribute("aria-label");
  element.replaceChildren(h("span", {}, text));
  element.onclick = () => {
    send("test", ["pressed", text]);
    action?.(element);
  };
  return element;
}

/** Its label names the action, and changes late. */
function toggle(what, tag, whenOn = what) {
  const label = () => `Turn ${on[what] ? `off ${whenOn}` : `on ${what}`} (ctrl + ${what[0]})`;
  async function flip(element) {
    on[what] = !on[what];
    await apply();
    setTimeout(() => (element.ariaLabel = label()), 500);
  }
  return button(label(), flip, tag);
}

async function apply() {
  const stream = await media;
  stream.getAudioTracks()[0].enabled = on.microphone;
  stream.getVideoTracks()[0].enabled = on.camera;
  drawCaptions();
}

const show = (...children) => document.body.replaceChildren(...children);
const notice = (text) => show(h("h1", {}, text), textButton("Return to home screen"));
const callControls = () => [toggle("microphone", "div"), toggle("camera"), button("Leave call")];

function greenRoom() {
  const name = h("input", { "aria-label": "Your name" });
  const label = query.get("join") ?? (then === "open" ? "Join now" : "Ask to join");
  const join = textButton(label, () => ask(name.value || "Jarvis", join));
  join.disabled = !signedIn;
  name.oninput = () => (join.disabled = !name.value);
  show(
    h("a", { href: "#" }, "Sign in"),
    h("div", { role: "dialog" }, textButton("Got it", (element) => element.parentElement.remove())),
    h("div", { hidden: "" }, "You can't join this video call"),
    h("iframe", { src: "/recaptcha?size=invisible" }),
    ...[toggle("microphone", "div"), toggle("camera"), preview(), signedIn ? "" : name],
    ...[textButton("Other ways to join"), textButton("Switch here"), join],
  );
}

function waitingRoom(words) {
  show(h("p", {}, words), preview(), ...callControls(), textButton("Return to home screen"));
}

function ask(name, join) {
  send("test", ["asked", name]);
  if (then === "open") return admit(name);
  if (signedIn) join.disabled = true;
  else waitingRoom("Asking to be let in\u2026");
  const answers = {
    admit: () => admit(name),
    deny: () => notice("Someone in the call denied your request to join"),
  };
  setTimeout(() => answers[then]?.(), 700);
}

const tiles = h("div", {});
const captions = h("div", {});
const chat = h("div", {});

let joins = 0;

/** Each time that someone joins, they get a new id. */
function tile(name) {
  const label = h("span", { class: "notranslate" }, name);
  return h("div", { "data-participant-id": `spaces/x/devices/${++joins}` }, h("i", {}, "mic"), label);
}

const preview = () => tile("You");

async function admit(name) {
  const popup = h("div", {}, toggle("captions", "button", "live captions"));
  const menu = button("Captions and translation", (element) =>
    popup.isConnected ? popup.remove() : element.after(popup),
  );
  tiles.append(...[name, "Ada Lovelace (Host)", "Bob"].map(tile));
  show(tiles, captions, chat, ...callControls(), then === "open" ? toggle("captions") : menu);
  const connection = new RTCPeerConnection();
  const stream = await media;
  for (const track of stream.getTracks()) connection.addTrack(track, stream);
  connection.ontrack = ({ streams }) => Object.assign(new Audio(), { srcObject: streams[0] }).play();
  const [audio, video] = stream.getTracks();
  orders.answer = (answer) => connection.setRemoteDescription(answer);
  send("test", ["devices", [audio.label, video.constructor.name]]);
  send("far", ["offer", await described(connection)]);
}

function drawCaptions() {
  if (!on.captions) return captions.replaceChildren();
  const jump = h("div", {}, textButton("Jump to bottom"));
  const region = h("div", { role: "region", "aria-label": "Captions" }, ...rows, h("div", {}), jump);
  captions.replaceChildren(region);
}

const orders = {
  /** Starts a row, or rewrites the last one: in place, or as a new element. */
  caption(speaker, text, how) {
    const header = h("div", {}, h("img", { alt: "" }), h("span", {}, speaker));
    const row = h("div", {}, header, h("div", {}, text));
    if (how === "rewrite") rows.at(-1).lastChild.replaceWith(row.lastChild);
    else rows.splice(how === "copy" ? -1 : rows.length, 1, row);
    drawCaptions();
  },
  chat: (text) => chat.append(h("p", {}, text)),
  leave: (name) => [...tiles.children].find((each) => each.textContent.includes(name)).remove(),
  arrive: (name) => tiles.append(tile(name)),
  notice,
  waitingRoom,
  letIn: admit,
};

try {
  document.body.innerHTML = "<p>Trusted Types are not in force.</p>";
} catch {
  apply();
  if (query.has("notice")) notice(query.get("notice"));
  else if (query.has("captcha")) show(h("iframe", { src: "/recaptcha?size=normal" }));
  else greenRoom();
  receive("meet", orders);
}
