// The agents of a build: meeting one, choosing who is invited, and adding more.

import { api, button, capitalised, dialog, field, fill, h, keyed } from "/console/kit.js";
import { avatar } from "../parts/avatar.js";

const EVENTS = {
  "": "At the usual time for that canvas",
  task_completed: "When a task is done",
  task_starting: "When a task is about to start",
  task_failed: "When a task fails",
  test_result: "When test results arrive",
  composition_started: "When composition starts",
  deploy_started: "When a deploy starts",
  session_complete: "When the build is complete",
};

/** Fills `root`, and returns `show(session)`. */
export function roster(root, panel) {
  let session;
  const route = (rest) => `sessions/${session.id}/${rest}`;
  const members = h("ul.members");
  const add = button("Add a member", addMember, { icon: "plus" });
  const show = keyed(members, ({ member }) => member.id, memberCard);
  fill(
    root,
    h("div.row", h("h2.grow", "Agents"), button("Open a canvas", openCanvas), add),
    members,
  );

  async function meet(choice) {
    const { sessionId, id } = await api.post(route("meetings/start"), choice);
    panel.open(`${sessionId}/${id}`);
  }

  async function openCanvas() {
    const agents = h(
      "select",
      { name: "meetingTypeId" },
      session.team.map(({ id, name }) => option(id, name)),
    );
    await dialog(
      "Open a canvas",
      [await canvasField("canvasType"), field("With", agents)],
      "Start",
      meet,
    );
  }

  async function addMember() {
    const events = Object.entries(EVENTS).map(([name, words]) => option(name, words));
    const fields = [
      field("Name", h("input", { name: "name", required: true, autocomplete: "off" })),
      personaField(""),
      await canvasField("canvas", "explain-it"),
      field("Invites you", h("select", { name: "event" }, events)),
      field(
        "Condition",
        h("input", { name: "condition" }),
        "Optional: “at 40%”, or keywords such as “logo, icon”.",
      ),
    ];
    await dialog("Add a member to this build", fields, "Add", (values) => {
      return api.post(
        route("team"),
        Object.fromEntries(Object.entries(values).filter(([, value]) => value)),
      );
    });
  }

  function memberCard({ member, changeable }) {
    const { id, name, role, persona, when, enabled } = member;
    const change = (fields) => api.patch(route(`team/${id}`), fields);
    const edit = () => dialog(name, [personaField(persona)], "Keep", change);
    const quiet = (label, icon, action) =>
      button(label, action, { kind: "quiet", icon, bare: true });

    function toggle(event) {
      event.preventDefault(); // It moves when the change has been made.
      return change({ enabled: !enabled });
    }

    const invited = {
      type: "checkbox",
      role: "switch",
      "aria-label": `${name} sends invites`,
      checked: enabled,
    };
    return h(
      "li.card.member",
      { "aria-label": name },
      h(
        "div.who",
        avatar(name),
        h("div.grow", h("strong", name), h("small", capitalised(role))),
        changeable &&
          (member.opt_in || member.blocks) &&
          !member.custom &&
          h("input.switch", { ...invited, onclick: toggle }),
      ),
      h(
        "div.who",
        h("small.grow", enabled ? capitalised(when) : "Only when you ask"),
        changeable &&
          member.custom &&
          quiet(`Remove ${name}`, "trash", () => api.delete(route(`team/${id}`))),
        changeable && quiet(`Change ${name}’s persona`, "pencil", edit),
        button("Meet", () => meet({ meetingTypeId: id }), { "aria-label": `Meet ${name}` }),
      ),
    );
  }

  return (next) => {
    session = next;
    const changeable = session.status === "running" && session.id !== "desk";
    add.hidden = !changeable;
    show(session.team.map((member) => ({ member, changeable })));
  };
}

async function canvasField(name, value) {
  const canvases = await api.get("canvases");
  return field(
    "Canvas",
    h(
      "select",
      { name, value },
      canvases.map(({ id, title }) => option(id, title)),
    ),
  );
}

function personaField(value) {
  const attributes = { name: "persona", value, rows: 4, required: true };
  return field("Persona", h("textarea", attributes), "Who they are, and what they care about.");
}

function option(value, label) {
  return h("option", { value }, label);
}
