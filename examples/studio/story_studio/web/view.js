import { button, card, field, fill, h } from "/console/kit.js";

// Builds the view once, and returns the function that shows the canvas's data in it.
export default function view(root, canvas) {
  const title = h("input", { oninput: () => canvas.edit({ title: title.value }) });
  const scenes = h("div.stack");
  const twist = button("Add a twist", () => canvas.say("Add a scene with a twist."));
  fill(root, field("Title", title), scenes, h("div.row", twist));

  return (story) => {
    if (title.value !== story.title) title.value = story.title;
    fill(scenes, story.scenes.map((scene, index) => card(`Scene ${index + 1}`, h("p", scene))));
  };
}
