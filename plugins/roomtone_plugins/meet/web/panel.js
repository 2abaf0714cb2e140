// Sends it into a call, and lists the calls that it has been in.

import {
  ago,
  api,
  button,
  card,
  confirm,
  empty,
  field,
  fill,
  form,
  h,
  header,
  keyed,
  onStatus,
  sync,
} from "/console/kit.js";
import { callView } from "./call.js";
import { signInButton } from "./sign-in.js";
import { stateBadge, title } from "./words.js";

const USUALLY_LISTED = 50;
const MORE_LISTED = 150;

export default function mount(root, panel) {
  let limit = USUALLY_LISTED;
  let opened = null;

  const link = h("input", {
    name: "url",
    required: true,
    placeholder: "https://meet.google.com/abc-defg-hij",
  });
  const owner = h("input", { name: "owner", required: true, maxlength: 100 });
  const rooms = h("select", { name: "room" });
  const room = field("Your room", rooms);
  const offerRooms = keyed(
    rooms,
    ([channel]) => channel,
    ([channel, title]) => h("option", { value: channel }, title || "main room"),
  );
  onStatus((status) => {
    offerRooms(Object.entries(status.rooms).map(([channel, { title }]) => [channel, title]));
    room.hidden = !rooms.length;
  });
  const submit = button("Join", null, { kind: "primary" });
  const joining = form(
    join,
    h("div.row", field("Meeting link", link), field("Your name in Meet", owner), room, submit),
    h("small", "Only the person with this name can command it, and you approve each action here."),
  );
  const list = h("ul.card.list");
  const below = h("div");
  const show = keyed(list, (call) => call.id, row);
  const overview = h(
    "div.stack",
    header("Calls", "Send it into a Google Meet call.", signInButton()),
    card("", joining),
    list,
    below,
  );
  const details = callView(() => panel.open(""));
  fill(root, overview, details.element);

  const { refresh } = sync(["meet_call", "meet_record"], async () => {
    if (root.hidden) return;
    await (opened ? details.load(opened) : loadOverview());
    overview.hidden = Boolean(opened);
    details.element.hidden = !opened;
  });
  panel.onOpen((path) => {
    opened = /^[1-9]\d{0,14}$/.test(path) ? path : null;
    refresh();
  });

  async function loadOverview() {
    const [present, calls] = await Promise.all([
      api.get("meet"),
      api.get(`meet/calls?limit=${limit}`),
    ]);
    owner.defaultValue = present.owner;
    show(calls);
    list.hidden = !calls.length;
    fill(
      below,
      !calls.length &&
        empty("phone", "No calls yet", "Each call’s notes, summary and transcript will be here."),
      calls.length === limit && button("Show older calls", showOlder),
    );
  }

  function showOlder() {
    limit += MORE_LISTED;
    return refresh();
  }

  async function join(request) {
    const call = await api.post("meet/join", request).catch(async (error) => {
      if (error.status !== 409) throw error;
      const agreed = await confirm("Leave the present call?", error.message, "Leave and join");
      return agreed && api.post("meet/join", { ...request, replace: true });
    });
    if (!call) return;
    joining.reset();
    panel.open(String(call.id));
  }

  function row(call) {
    const people = h("small", call.participants.join(", "));
    const name = h("a", { href: `#/calls/${call.id}` }, title(call));
    return h(
      "li",
      h("div.grow.name", name, people),
      stateBadge(call),
      h("small", ago(call.started)),
    );
  }
}
