"""What the face looks like: a style and its colours."""

import re
from dataclasses import KW_ONLY, dataclass

STYLES = ("round", "minimal", "sun", "pixel")


@dataclass(frozen=True)
class Theme:
    """Colours are `#rrggbb`. A value that cannot be used raises `ValueError`."""

    name: str
    """Up to 32 lower-case letters, digits and single spaces, so that it can be said."""
    background: str
    text: str
    accent: str
    _: KW_ONLY
    style: str = "round"
    """`round`, `minimal`, `sun` or `pixel`."""
    face: str = ""
    """The head, or the features where the style has no head. Empty means `text`."""
    cheeks: str = ""
    """Empty means a tint of `accent`."""
    description: str = ""

    def __post_init__(self) -> None:
        if len(self.name) > 32 or not re.fullmatch(r"[a-z0-9]+( [a-z0-9]+)*", self.name):
            raise ValueError(f"the name {self.name!r} is not 1 to 32 of a to z, digits and spaces")
        if self.style not in STYLES:
            raise ValueError(f"there is no style {self.style!r}. Use {', '.join(STYLES)}")
        colours = {"background": self.background, "text": self.text, "accent": self.accent}
        colours |= {"face": self.face or self.text, "cheeks": self.cheeks or self.accent}
        for part, colour in colours.items():
            if not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
                raise ValueError(f'{part} is {colour!r}, not a colour such as "#4361ee"')


THEMES = {
    theme.name: theme
    for theme in (
        Theme(
            "default",
            background="#1a1a2e",
            text="#ffffff",
            accent="#4361ee",
            face="#f0f0f0",
            cheeks="#ffb3ba",
            description="A round, rosy face with blue eyes",
        ),
        Theme(
            "forest",
            background="#1b4332",
            text="#d8f3dc",
            accent="#95d5b2",
            style="minimal",
            description="Two calm eyes among the pines",
        ),
        Theme(
            "sunset",
            background="#3d0000",
            text="#ffccd5",
            accent="#ff6b6b",
            style="sun",
            face="#ffc46b",
            cheeks="#ff8f6b",
            description="The evening sun, going down over the sea",
        ),
        Theme(
            "pixel",
            background="#0f0f0f",
            text="#00ff00",
            accent="#ff00ff",
            style="pixel",
            description="An eight-bit robot",
        ),
    )
}
"""The built-in themes, by name."""
