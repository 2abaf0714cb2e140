"""Runs axe-core in a page. Tests get it as the fixture `axe`."""

_RUN = """async () => {
  // A colour that is still fading in would be judged half-way.
  for (const animation of document.getAnimations()) {
    if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  }
  // Preloading copies the style sheets inline, which the page's policy refuses.
  return (await axe.run({ resultTypes: ["violations"], preload: false })).violations;
}"""


def serious_faults(script, page):
    """A line for each, in light and then in dark."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {script} }}")
    faults = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        faults += [
            f"{scheme}: {rule['id']} at {node['target']}: {node['failureSummary']}"
            for rule in page.evaluate(_RUN)
            for node in rule["nodes"]
            if node["impact"] in {"serious", "critical"}
        ]
    page.emulate_media(color_scheme="null")
    return faults
