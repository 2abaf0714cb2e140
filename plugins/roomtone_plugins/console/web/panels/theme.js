import { empty, fill, header } from "../kit.js";

export default function mount(root) {
  fill(root, header("Theme"), empty("smile", "No themes", "The box plugin is not running."));
}
