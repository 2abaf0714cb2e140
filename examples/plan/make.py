"""Stands in for the real work of the example plan: writes one part of a dice game."""

import sys
from pathlib import Path

DICE = """import random


def roll(count=2):
    return [random.randint(1, 6) for _ in range(count)]
"""
SCORING = """def score(dice):
    all_match = len(set(dice)) == 1
    return sum(dice) * (2 if all_match else 1)
"""
GAME = """from itertools import cycle

from dice import roll
from scoring import score


def play(players=("Red", "Blue"), target=50):
    totals = dict.fromkeys(players, 0)
    for player in cycle(players):
        totals[player] += score(roll())
        if totals[player] >= target:
            return player
"""
PIPS = "".join(
    f'<circle cx="{x}" cy="{y}" r="1"/>' for x, y in [(3, 3), (7, 3), (5, 5), (3, 7), (7, 7)]
)
LOGO = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">
<rect width="10" height="10" rx="2" fill="#ffb703"/>{PIPS}
</svg>
"""
PAGE = """<!doctype html>
<title>Kitchen dice</title>
<img src="logo.svg" alt="" width="96">
<h1>Kitchen dice</h1>
<p>Take turns to roll two dice. A pair counts double. The first to 50 wins.</p>
"""
PARTS = {
    "dice": ("dice.py", DICE),
    "scoring": ("scoring.py", SCORING),
    "game": ("game.py", GAME),
    "logo": ("logo.svg", LOGO),
    "page": ("index.html", PAGE),
}

name, text = PARTS[sys.argv[1]]
Path(name).write_text(text, encoding="utf-8")
print(f"Wrote {name}")
