// A tool call in words.

import { h } from "../../kit.js";

export function callWords({ name, arguments: given, missing }) {
  const details = Object.entries(typeof given === "object" ? (given ?? {}) : { given }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  );
  const lacks = missing.map((key) => `${key}: not yet said`);
  return [h("code", name), " ", h("span", [...details, ...lacks].join(", "))];
}
