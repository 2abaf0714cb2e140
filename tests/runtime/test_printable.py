import io
from types import SimpleNamespace

import pytest

from roomtone import printable
from roomtone.cli.printing import Printer

COOK = "\U0001f468\u200d\U0001f373"


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("tab\there", "tab here"),
        ("5\u00a0km and 1\u202f000", "5 km and 1 000"),
        (
            f"{COOK} \u0645\u06cc\u200c\u0631\u0648\u0645",
            f"{COOK} \u0645\u06cc\u200c\u0631\u0648\u0645",
        ),
        ("one\r\ntwo\rthree", "one\ntwo three"),
        ("\x1b[2J\x9b\x07\u202eok\ud800", "[2Jok"),
    ],
)
def test_printing_keeps_gaps_and_joiners_and_drops_controls(text, printed):
    assert printable(text) == printed


def test_ask_prints_a_code_block_on_its_own_lines():
    out = io.StringIO()
    printer = Printer(SimpleNamespace(json=False, out=out), dialogue=False)
    for text in ("Run it.", "Like so:", "\n```\nls\t-l\n```"):
        printer.show({"event": "reply", "text": text})
    assert out.getvalue() == "Run it. Like so:\n```\nls -l\n```"
