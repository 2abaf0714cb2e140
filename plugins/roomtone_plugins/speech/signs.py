"""Signs and abbreviations that a voice would skip, or would call by their shape."""

import re
import unicodedata

from roomtone_plugins.speech.numerals import END, NUMBER, START, Rule, after, before, ordinal, whole

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SAME = {
    "\u2010": "-", "\u2011": "-", "\u2012": "-", "\u2044": "/", "\uff5e": "~", "\u301c": "~",
    "\u2103": "°C", "\u2109": "°F", "\u00ba": "°", "\u2116": "#", "\u2126": "Ω",
    "\\times": "\u00d7", "\\cdot": "\u00d7", "\\div": "÷", "\\approx": "≈", "\\pm": "±",
    "\\pi": "π", "\\sqrt": "√", "\\leq": "≤", "\\geq": "≥", "\\(": "", "\\)": "", "$$": "",
    "<=": "≤", ">=": "≥", "!=": "≠", "+/-": "±", "->": "→", "=>": "→", "==": "=",
}  # fmt: skip
_WORDS = {
    "\u00d7": "times", "÷": "divided by", "=": "equals", "≈": "is about", "≠": "is not equal to",
    "≤": "less than or equal to", "≥": "greater than or equal to", "±": "plus or minus",
    "√": "the square root of", "∞": "infinity", "π": "pi", "→": "to", "&": "and", "\u2212": "minus",
    "<": "less than", ">": "greater than", "\u266f": "sharp", "\u266d": "flat", "§": "section",
}  # fmt: skip
_ABBREVIATIONS = {
    "vs": "versus", "approx": "approximately", "ext": "extension", "Ave": "Avenue", "Rd": "Road",
    "Blvd": "Boulevard", "Mt": "Mount", "w/o": "without", "w/": "with", "N/A": "not applicable",
}  # fmt: skip
_TERMS = r"(?:[^a-z.,;]|\.\d|\b[a-z]\b)*"
_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {
    "X" * tens + units: str(10 * tens + value)
    for tens in range(3)
    for value, units in enumerate(("", *_NUMERALS))
    if tens or value
}
_RULERS = (
    "Henry|Edward|George|Charles|Elizabeth|Louis|William|Richard|James|Philip|Paul|Benedict|Leo"
    "|Pius|Napoleon|Nicholas|Alexander|Catherine|Frederick|Wilhelm|Ramses|Ramesses"
)


def _power(found: re.Match[str]) -> str:
    power = found[1].translate(_SUPERSCRIPTS).replace("-", "minus ")
    return {"2": " squared ", "3": " cubed "}.get(power, f" to the power of {power} ")


def _roman(found: re.Match[str]) -> str:
    name, value = found[1], _ROMAN.get(found[2])
    is_lone_letter = len(found[2]) == 1
    if value and re.fullmatch(_RULERS, name) and not (is_lone_letter and after(found, r"\. [A-Z]")):
        is_pronoun = found[2] == "I" and before(found, r"\b(?:told?|tell|ask\w*) ")
        return found[0] if is_pronoun else f"{name} the {ordinal(value)}"
    is_counted = name in {"War", "Part", "Chapter", "Act", "Volume", "Phase", "Stage", "Type"}
    if value and (is_counted or not (is_lone_letter or found[2] in {"IV", "XX"})):
        return f"{name} {whole(value)}"
    return found[0]


def _subtraction(found: re.Match[str]) -> str:
    """Only a sum makes it a minus. Otherwise it may be a range or a score."""
    is_sum = after(found, rf"{_TERMS}=|[\d.]+ (?:is|equals) [-\d]") or before(found, f"={_TERMS}")
    is_sum &= not before(found, "[a-z]{2}")
    return " minus " if is_sum else found[0]


def _roughly(found: re.Match[str]) -> str:
    if before(found, "(?:about|around) "):
        return ""
    return "is about " if found[0] == "≈ " else "about "


def _greater(found: re.Match[str]) -> str:
    """Between the names of menus it marks the next step."""
    return ", then " if after(found, r"[A-Z][A-Za-z-]") and before(found, r"[a-z]{2}") else found[0]


def _vulgar(found: re.Match[str]) -> str:
    parts = unicodedata.normalize("NFKC", found[2]).replace("\u2044", "/")
    return f"{found[1]} {parts}" if found[1] else parts


SPELLINGS: list[Rule] = [
    ("|".join(map(re.escape, _SAME)), lambda found: _SAME[found[0]]),
    (r"\\frac\{([^{}]{1,20})\}\{([^{}]{1,20})\}", r" \1/\2"),
    (r"(?:(\d) ?)?([¼-¾⅐-⅞])", _vulgar),
    (r"[₀-₉]+", lambda found: unicodedata.normalize("NFKC", found[0])),
    (r"(?<=\d) ?° (?=[CFNSEW]\b)", "°"),
    (r"(?<![\w.)])\.(?=\d)", "0."),
    (r"(?<=\bm)\^([23])\b", lambda found: "²" if found[1] == "2" else "³"),
    (r"\b([A-GJ])#(?![\w#])", r"\1 sharp"),
    (r"\b([A-Z][a-z]+) ([IVX]{1,6})\b(?!-|['\u2019][^s])", _roman),
]
ARITHMETIC: list[Rule] = [
    (r"(?<=[\w)])(?:\^|\*\*)[({]?(-?\d{1,4}(?:\.\d+)?|[a-z]\b)[)}]?", _power),
    (r"(?<!\dm)(?<![ ck]m)(?<!/[sm])(?<!ft)(?<![⁰¹²³⁴-⁹⁻])([⁰¹²³⁴-⁹⁻]+)", _power),
    (rf"{START}({NUMBER})[eE]([-+]?\d{{1,3}}){END}", r"\1 times 10 to the power of \2"),
    (r"(?<=[\w)]) ?[-\u2013] ?(?=-?[\d(]|[a-z]\b)", _subtraction),
    (r"(?<=\d)--(?=\d)", " to -"),
    (r"(?<=GMT|UTC)-(?=\d)", " minus "),
    (r"(?<=[\d)]) / (?=[\d(])", " divided by "),
    (r"(?<=[\w)])(?:\*| \*(?: |(?=\d)))(?=[\w(-])", " times "),
    (
        r"(?<=\d)(?<!\b0) ?[x\u00d7] ?(?=\d)",
        lambda n: (
            " times " if after(n, r"[^,;]{0,30}(?:=|power)|[\d,.]+ (?:is|equals)") else " by "
        ),
    ),
    (r"(?<=\d)x(?= (?:[a-z]+er|more|less|as|the|zoom)\b)", " times"),
    (r"(?<![\w.)%°\"'-])[-\u2013\u2212](?=[$£€]?\d)", "minus "),
    (r"([$£€])-(?=\d)", r"minus \1"),
    (r"(?<![\w%°])(?<![\d%] )[~≈] ?(?=[$£€]?\d|minus )", _roughly),
    (r"#(?=\d+\b)|\bNo\. ?(?=\d)", "number "),
]
LEFT_OVER: list[Rule] = [
    (
        r"(?<![\w/])(vs|approx|ext|Ave|Rd|Blvd|Mt|w/o|w/|N/A)(?![\w/])(?:\.(?= )|(?<=ext|rox)\.)?",
        lambda n: _ABBREVIATIONS[n[1]],
    ),
    (r"\bSt\.(?= [A-Z])", lambda n: "Street." if before(n, r"\d\w* \w+ ") else "Saint"),
    (r"\bZIP\b", "zip"),
    (r"\band/or\b", "and or"),
    (r"\b(he|his|him|yes|on|true)/(she|her|no|off|false)\b", r"\1 or \2"),
    (r"/(?=(?:second|minute|hour|day|night|week|month|year|person)\b)", " per "),
    (r" [>→] ", _greater),
    (r"<(/?[A-Za-z][\w-]{0,30})>", r" \1 "),
    (r"(?<=[^\W_])_(?=[^\W_])", " underscore "),
    (r"[\u2605\u2b50]{2,}", lambda found: f" {len(found[0])} stars "),
    (r"[\u2605\u2b50]", lambda found: " stars " if before(found, r"\d ?|point \w+ ?") else " "),
    (f"[{''.join(_WORDS)}]", lambda found: f" {_WORDS[found[0]]} "),
    (r"(?<!\+)\+(?!\+)", " plus "),
    (r"(?<=\w) ?~ ?(?=\w)", " to "),
]
