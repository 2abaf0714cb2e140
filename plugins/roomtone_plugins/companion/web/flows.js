// The saved flows, each with its latest run. The assistant keeps that, so it outlives the page.

import { ago, api, badge, button, card, fill, h, icon, keyed, plural } from "/console/kit.js";

/** Of a run or a step: its label, its icon and its tone. */
const STATES = {
  pending: ["Not run", "circle"],
  running: ["Running", "refresh", "accent"],
  done: ["Done", "check", "good"],
  failed: ["Failed", "close", "bad"],
  stopped: ["Stopped", "stop", "warn"],
};

/** Returns its element, and `show(listing)`, which takes null if the flows plugin is off. */
export function flowsCard() {
  const [list, none] = [h("ul.list", { "aria-label": "Flows" }), h("p.muted")];
  const element = h("div", { hidden: true }, card("Flows", list, none));
  const showRows = keyed(list, ({ name }) => name, row);

  function show(listing) {
    element.hidden = !listing;
    if (!listing) return;
    showRows(listing.flows);
    fill(none, `None. Save one as NAME.toml in ${listing.folder}.`);
    list.hidden = !listing.flows.length;
    none.hidden = !list.hidden;
  }

  return { element, show };
}

function row({ name, description, steps, problem, run }) {
  const refusal = h("p.trouble", { role: "alert", hidden: true });

  async function start() {
    try {
      await api.post("flows/start", { flow: name });
    } catch (error) {
      // The name of a browser's failure, such as `tab_closed: `, is for programs.
      refusal.textContent = error.message.replace(/^[a-z]+(_[a-z]+)+: /, "");
      refusal.hidden = false;
    }
  }

  const about = problem
    ? h("p.trouble", problem)
    : h("small", description || plural(steps, "step"));
  const running = run?.state === "running";
  const stop = () => api.post("flows/stop", { flow: name });
  // Run stays, so that the keyboard keeps its place.
  const actions = [
    running && button("Stop", stop, { icon: "stop" }),
    !problem && button("Run", () => running || start(), { "aria-busy": running || null }),
  ];
  return h(
    "li.flow",
    { "aria-label": name },
    h("div.grow", h("p", name), about),
    h("div.row", actions),
    refusal,
    run && progress(run),
  );
}

function progress({ started_at, state, text, steps }) {
  const [label, , tone] = STATES[state];
  return h(
    "div.run",
    h("div.row", badge(label, tone), h("small", "Started ", ago(started_at))),
    h("ol", { "aria-label": "Steps" }, steps.map(step)),
    text && h("p", text),
  );
}

function step({ name, state, text }) {
  const [label, picture, tone] = STATES[state];
  return h(
    "li",
    h("span.mark", { class: tone, role: "img", "aria-label": label }, icon(picture)),
    h("div.grow", h("p", name), text && h("p.muted", text)),
  );
}
