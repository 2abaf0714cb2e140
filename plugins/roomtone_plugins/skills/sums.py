"""A sum as people say it, rewritten as an expression."""

import ast
import re
from collections.abc import Callable

from roomtone import is_number_word, with_amounts, word_set

_N = r"(-?[\d.]+|\([^()]*\))"
_OPERATOR = r"(?:plus|minus|times|divided|multiplied|over|squared|cubed|percent)"
_SOUNDS = {"to": "2", "too": "2", "for": "4", "won": "1", "ate": "8"}
_SPOKEN: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"[$\u00a3\u20ac]|\b(?:dollars?|pounds?|euros?|quid|bucks|the|equals?|an?(?= \d))\b|=$": " ",
    r"\s+": " ",
    r"(?<![\d.])(\d+/\d+)(?![\d.])": r"(\1)",
    r"\b(?:negative|(?:^ ?|(?<=[a-z] ))minus) (?=\d)": "-",
    r" ?(?:%|\bper ?cent)": "%",
    rf"{_N}% (?:off|discount on|less than)(?: of)? {_N}": r"(\2 * (100 - \1) / 100)",
    rf"{_N} (?:plus|\+) {_N}%(?! of)": r"(\1 * (100 + \2) / 100)",
    rf"{_N} (?:minus|less|-) {_N}%(?! of)": r"(\1 * (100 - \2) / 100)",
    rf"{_N}% (?:of|(?:tip )?on|tip for)": r"\1 / 100 *",
    rf"(?:what )?(?:percent(?:age)?|%) of {_N} is {_N}": r"\2 / \1 * 100",
    rf"{_N} (?:out of|as (?:an? )?percent(?:age)? of)"
    rf" {_N}(?: as (?:an? )?percent(?:age)?)?": r"\1 / \2 * 100",
    rf"(?:square root|sqrt|root) (?:of )?{_N}": r"sqrt(\1)",
    r"cube sqrt\((.*?)\)": r"(\1 ** (1/3))",
    rf"(?:average|mean) of ([\d., ]+) and {_N}": lambda m: (
        f"({' + '.join(terms := [*re.findall(r'[0-9.]+', m[1]), m[2]])}) / {len(terms)}"
    ),
    r"(?:add up|add|sum of|total of) ([\d., ]+) (?:and|to|plus) (.+?)(?: together)?$": lambda m: (
        " + ".join([*re.findall(r"[0-9.]+", m[1]), m[2]])
    ),
    rf"(?:subtract|take|take away) {_N} (?:away )?(?:from|off) {_N}": r"\2 - \1",
    rf"difference between {_N} and {_N}": r"\1 - \2",
    rf"(?:multiply|times|product of) {_N} (?:by|and|with|times) ": r"\1 * ",
    rf"(?:divide|split|share) {_N} (?:by|between|among|into) {_N}(?: people| ways)?": r"\1 / \2",
    rf"(?:split )?{_N} (?:split )?{_N} ways": r"\1 / \2",
    rf"{_N} (?:go )?into {_N}": r"\2 / \1",
    rf"(?:double|twice) {_N}|{_N} doubled": lambda m: f"2 * {m[1] or m[2]}",
    rf"triple {_N}": r"3 * \1",
    rf"halve {_N}": r"\1 / 2",
    rf"square (?:of )?{_N}": r"\1 ** 2",
    r"(?:raised )?to (?:power(?: of)?|(?=\d+(?:st|nd|rd|th)))|\^": "**",
    r"(?<=\d)(?:st|nd|rd|th)(?: power)?": "",
    r"(?<=\)) (?:of )?(?=[\d(])": " * ",
    r"\b(?:plus|and|add)\b": "+",
    r"\b(?:minus|take away|less|subtract)\b": "-",
    r"\b(?:times(?: by)?|multiplied by|lots of)\b|(?<=[\d ])x(?=[\d ])|\u00d7": "*",
    r"\b(?:divided? (?:by|between)|split (?:between|by)|shared between|over)\b|\u00f7"
    r"|\bpeople\b(?=.)": "/",
    r"\bmod(?:ulo)?\b": "%",
    r"squared": "** 2",
    r"cubed": "** 3",
    r"\bpeople\b|,": "",
}
_WORDS = (
    word_set(" ".join(re.findall(r"(?<!\\)[a-z]+", " ".join(_SPOKEN).replace(r"\b", " "))))
    | word_set("a an percentage percent dollars pounds euros equals divided modulo x")
    | set(_SOUNDS)
)


def is_sum_word(word: str) -> bool:
    return word in _WORDS or is_number_word(word) or not any(map(str.isalpha, word))


def parse_sum(words: str) -> str | None:
    """None unless all of the words make one sum."""
    text = words.lower().strip()
    if len(text) > 150 or re.fullmatch(r"\d+([-/]\d+){2}|9/11|24/7", text):  # A date, or a saying.
        return None
    # A recogniser may write "to plus six", where only a number could stand.
    sound = (
        rf"^({'|'.join(_SOUNDS)})(?= {_OPERATOR})"
        rf"|(?:(?<=plus )|(?<=minus )|(?<=times )|(?<=by ))({'|'.join(_SOUNDS)})$"
    )
    text = with_amounts(re.sub(sound, lambda found: _SOUNDS[found[0]], text))
    if re.fullmatch(r"[\d./]+", text) and not re.fullmatch(r"[\d./ ]+", words):
        return None  # "Three quarters" is a number, and no sum.
    for spoken, written in _SPOKEN.items():
        text = re.sub(spoken, written, text.strip())
    if not re.fullmatch(r"(sqrt|[-+*/%\d.() ])+", text):
        return None
    try:
        is_sum = isinstance(ast.parse(text.strip(), mode="eval").body, ast.BinOp | ast.Call)
    except (SyntaxError, ValueError):
        return None
    return text.strip() if is_sum else None


def amend_sum(earlier: str | None, words: str) -> str | None:
    """Saying "I meant 7" replaces the last number, and "I meant times 7" the last step."""
    if whole := parse_sum(words):
        return whole
    if not (last := re.search(r"\s*([-+*/]+)\s*[\d.]+$", earlier or "")):
        return None
    start = last.string[: last.start()]
    return parse_sum(f"{start} {words}") or parse_sum(f"{start} {last[1]} {words}")
