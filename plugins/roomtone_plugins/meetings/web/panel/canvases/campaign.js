import { fill, h } from "/console/kit.js";
import { colours, control, line, list, paragraph } from "../parts/editors.js";
import { filePreview } from "../parts/file-preview.js";
import { tabs } from "../parts/live.js";

export default function view(root, canvas) {
  const hashtag = (path, index) =>
    control(canvas, path, "input", { "aria-label": `Hashtag ${index + 1}` });
  const frame = (path, index) =>
    h(
      "div.stack",
      h("span.numeral", index + 1),
      paragraph(canvas, `${path}.scene`, "Scene"),
      line(canvas, `${path}.caption`, "Caption"),
    );

  const poster = h(
    "div.columns",
    filePreview(canvas, "marketing/poster.html", "Poster", 800, 1100),
    h(
      "div.stack",
      line(canvas, "poster.headline", "Headline"),
      paragraph(canvas, "poster.tagline", "Tagline"),
      colours(canvas),
    ),
  );
  const socialCard = h(
    "div.stack",
    filePreview(canvas, "marketing/social-card.html", "Social card", 1200, 630),
    line(canvas, "socialCard.headline", "Headline"),
    paragraph(canvas, "socialCard.text", "Text"),
    list(canvas, "socialCard.hashtags", "hashtag", "#new", hashtag),
  );
  const storyboard = list(canvas, "storyboard", "scene", { scene: "", caption: "" }, frame);
  fill(root, tabs({ Poster: poster, "Social card": socialCard, Storyboard: storyboard }));
}
