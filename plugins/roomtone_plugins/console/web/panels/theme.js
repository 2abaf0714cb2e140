// The face's looks, here and on the BOX-3.

import { api, badge, empty, fill, h, header, sync } from "../kit.js";
import { themeGallery } from "../kit/themes.js";

export default function mount(root, panel) {
  const [board, gallery, notes] = [h("span"), h("div"), h("div.stack")];
  const show = themeGallery(gallery, (name) => api.post("box/theme", { name }));
  const heading = header("Theme", "How its face looks, here and on the BOX-3.", board);

  const { refresh } = sync(["box", "box_theme"], async () => {
    if (root.hidden) return;
    const box = await api.find("box");
    if (!box)
      return fill(root, heading, empty("smile", "No themes", "The box plugin is turned off."));
    fill(board, box.connected ? badge("BOX-3 connected", "good") : badge("No BOX-3 connected"));
    show(box.themes, box.theme);
    fill(
      notes,
      box.theme_faults.map((fault) => h("p.refusal", fault)),
      h("small", box.problem),
    );
    fill(root, heading, gallery, notes);
  });
  panel.onOpen(refresh);
}
