"""Reads the examples out of the README and the page on talking to it."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
MANUAL = "\n".join(
    (CHECKOUT / page).read_text(encoding="utf-8") for page in ("README.md", "docs/talking.md")
)
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
BLOCKS = FENCED.findall(MANUAL)
_PROSE = " ".join(FENCED.sub("", MANUAL).split())
_CODE = re.compile(r"`([^`]+)`")


def blocks(language):
    return [text for named, text in BLOCKS if named == language]


def table(header):
    _, *rows = MANUAL.split(f"\n{header}\n")[1].split("\n\n")[0].splitlines()
    return [row.strip("| ").split(" | ") for row in rows]


def sentences(cell):
    return re.split(r"(?<=[.?]) ", cell)


def quotations():
    """Whatever stands between quotation marks, outside code and HTML."""
    return set(re.findall(r'"([^"]+)"', re.sub(r"<[^>]+>", "", _CODE.sub("", _PROSE))))


def transcripts():
    """Each command that is shown after a prompt, with its output."""
    shown = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("console")), re.MULTILINE)
    return dict(shown)


def commands():
    listed = [line.split("#")[0].strip() for line in "".join(blocks("sh")).splitlines()]
    inline = [code for code in _CODE.findall(_PROSE) if re.match(r"roomtone\b|scripts/|pip ", code)]
    return {*listed, *inline, *transcripts()}


def source_of(file):
    """The source of the tests that are too slow to run a second time here."""
    return "".join(each.read_text(encoding="utf-8") for each in (CHECKOUT / "tests").glob(file))
