"""Tests the dice game and writes JUnit XML, as `pytest --junitxml` would with pytest installed."""

import sys
from importlib import import_module
from xml.etree import ElementTree

sys.path.insert(0, ".")
dice, scoring, game = map(import_module, ["dice", "scoring", "game"])

CHECKS = {
    "three dice give three numbers": (len(dice.roll(3)), 3),
    "a roll is added up": (scoring.score([2, 5]), 7),
    "a pair counts double": (scoring.score([4, 4]), 16),
    "a lone player wins": (game.play(["Red"]), "Red"),
}

suite = ElementTree.Element("testsuite", name="rules")
for name, (actual, expected) in CHECKS.items():
    case = ElementTree.SubElement(suite, "testcase", name=name)
    if actual != expected:
        ElementTree.SubElement(case, "failure", message=f"assert {actual!r} == {expected!r}")
ElementTree.ElementTree(suite).write(sys.argv[1], encoding="utf-8")
sys.exit(any(actual != expected for actual, expected in CHECKS.values()))
