// The saved flows. A row is redrawn only if its file changes, so Run stays busy while it runs.

import { api, button, card, fill, h, keyed, plural, toast } from "/console/kit.js";

/** Returns its element, and `show(listing)`, which takes null if the flows plugin is off. */
export function flowsCard() {
  const [list, none] = [h("ul.list"), h("p.muted")];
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

function row({ name, description, steps, problem }) {
  async function run() {
    const { outcome, text } = await api.post("flows/run", { flow: name });
    toast(text, outcome === "done" ? "good" : "bad");
  }
  const about = problem
    ? h("p.trouble", problem)
    : h("small", description || plural(steps, "step"));
  return h("li", h("div.grow", h("p", name), about), !problem && button("Run", run));
}
