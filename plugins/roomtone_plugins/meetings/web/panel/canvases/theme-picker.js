import { badge, empty, fill, h } from "/console/kit.js";
import { themeGallery } from "/console/kit/themes.js";
import { live, remark } from "../parts/live.js";

export default function view(root, canvas) {
  const gallery = h("div", { style: { "--least": "140px" } });
  const show = themeGallery(gallery, (currentTheme) => canvas.edit({ currentTheme }));

  function heading([connected, advice, any]) {
    if (!any) return empty("smile", "No themes", "The box plugin is turned off.");
    const board = connected
      ? badge("Your choice goes to the BOX-3", "good")
      : badge("No BOX-3 connected");
    return [h("div.row", h("h2.title.grow", "Choose a face"), board), remark(advice)];
  }

  fill(
    root,
    live(
      canvas,
      h("div.stack"),
      (data) => [data.connected, data.advice, data.themes.length],
      heading,
    ),
    gallery,
  );
  return ({ themes, currentTheme }) =>
    show(
      themes.map(({ id, description }) => ({ name: id, description })),
      currentTheme,
    );
}
