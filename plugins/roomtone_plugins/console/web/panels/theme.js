// The face's looks, here and on the BOX-3.

import { api, badge, empty, fill, h, header, sync, themeGallery } from "../kit.js";

export default function mount(root, panel) {
  const [board, gallery] = [h("span"), h("div")];
  const show = themeGallery(gallery, (name) => api.post("box/theme", { name }));
  const heading = header("Theme", "How its face looks, here and on the BOX-3.", board);

  const { refresh } = sync(["box", "box_theme"], async () => {
    if (root.hidden) return;
    const box = await api.find("box");
    if (!box) return fill(root, heading, empty("smile", "No themes", "The box plugin is turned off."));
    fill(board, box.connected ? badge("BOX-3 connected", "good") : badge("No BOX-3 connected"));
    show(box.themes, box.theme);
    fill(root, heading, gallery);
  });
  panel.onOpen(refresh);
}
