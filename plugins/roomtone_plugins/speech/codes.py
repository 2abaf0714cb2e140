"""What is read a character at a time: codes, telephone numbers, versions and addresses."""

import re

from roomtone_plugins.speech.numerals import END, START, Rule, after, before, spelled, whole
from roomtone_plugins.speech.units import CURRENCIES, UNITS, any_of

_SIGNS = {
    ".": "dot", "/": "slash", "-": "dash", "_": "underscore", "@": "at", ":": "colon", "+": "plus",
    "?": "question mark", "=": "equals", "&": "and", "#": "hash", "%": "percent", "~": "tilde",
}  # fmt: skip
_LABEL = (
    r"\b(?:(?:pass|post|zip)?code|pin|otp|password|zip|isbn|reference|ref|id|serial|confirmation"
    r"|combination|cvv|iban|(?:tele)?phone|mobile|fax|extension"
    r"|(?:order|account|tracking|booking|ticket|case|card|policy|flight|invoice|member\w*|model"
    r"|emergency|contact|your|his|her|their|my|our) (?:number|no\.))"
)
_LABELLED = (
    rf"{_LABEL}(?:(?: [a-z']+){{0,5}} (?:is|was|be|to))?:? [#\"(]?"
    r"|\b(?:call|dial|ring|text|ending(?: in| with)?|ends (?:in|with)|flight|order|ext\.?) #?"
)
_CALLED_ON = r"\b(?:call|ring|text|reach|contact)(?: \w+){1,3} (?:on|at) "
_LABELLED_AFTER = rf"(?i) (?:is|as) (?:your|the)(?: [\w-]+){{0,2}} {_LABEL}\b"
_ENDING_IN_A_YEAR = r"(?<!card )(?<!number )(?<!account )end(?:ing|s) in "
_IS_AN_AMOUNT = (
    rf" ?(?:{any_of(UNITS | CURRENCIES)}(?!\w)"
    r"|(?:people|(?!(?:was|is|as|has|\w+es|works|costs)\b)[a-z]+s|miles|minutes|times|lines)\b)"
)
_GROUPS = r"(?:[A-Z\d]*\d[A-Z\d]*|[A-Z]{1,4}(?=[ -]?\d))(?:-[A-Z\d]+| [A-Z]*\d[A-Z\d]*\b){0,7}"


def _address(found: re.Match[str]) -> str:
    text = re.sub(r"^https?://(?:www\.)?", "", found[0])
    pieces = re.findall(r"[^\W\d_]+|\d+|.", text)
    return " ".join(_SIGNS.get(p) or (spelled(p) if p.isdecimal() else p) for p in pieces)


def _labelled(found: re.Match[str]) -> str:
    code = found[0]
    is_named = before(found, _LABELLED) or after(found, _LABELLED_AFTER)
    is_long = len(code) > 4
    if len(code) < 3 or not (is_named or (is_long and before(found, _CALLED_ON))):
        return code
    is_year = re.fullmatch(r"(?:19|20)\d\d", code) and before(found, _ENDING_IN_A_YEAR)
    is_amount = after(found, _IS_AN_AMOUNT) and not (is_long and before(found, f"{_LABEL}:? "))
    return code if is_year or is_amount else spelled(code)


def _telephone(found: re.Match[str]) -> str:
    if sum(map(str.isdecimal, found[0])) < 7:
        return found[0]
    return f"{'plus ' * found[0].startswith('+')}{spelled(found[0])}"


def _local_number(found: re.Match[str]) -> str:
    """Round numbers, as in 500-1000, are a range."""
    low, high = found[0].split("-")
    is_range = high[0] != "0" and (
        int(low) % 10 == int(high) % 10 == 0 or after(found, _IS_AN_AMOUNT)
    )
    return found[0] if is_range or after(found, r" (?:AD|BC|CE)") else spelled(found[0])


def _mixed(found: re.Match[str]) -> str:
    """Letters and digits in turn, or a flight's number. "MP3" and "B12" are left as words."""
    code = found[0]
    is_amount = re.fullmatch(rf"{any_of(CURRENCIES)}\d+", code)
    turns = len(re.findall(r"\d+|\D+", code))
    is_code = (turns > 2 and len(code) > 4) or re.fullmatch(r"[A-Z]{2}\d{3,}|[A-Z]+\d{5,}", code)
    return spelled(code) if is_code and not is_amount else code


def _dotted(found: re.Match[str]) -> str:
    parts = found[2].split(".")
    if len(parts) > 2 and "000" in parts and all(len(part) == 3 for part in parts[1:]):
        return ",".join(parts)
    if len(parts) == 4 and not found[1]:
        return " dot ".join(map(spelled, parts))
    if (
        not found[1]
        and len(parts) == 2
        and not before(found, r"\b(?:version|python|ios|macos|ubuntu) ")
    ):
        return found[0]
    said = " point ".join(spelled(part) if part[0] == "0" else whole(part) for part in parts)
    return f"version {said}" if found[1] and not before(found, "version ") else said


def _room(found: re.Match[str]) -> str:
    return f"{found[1]} {whole(found[2])} {'oh ' * (found[3][0] == '0')}{whole(found[3])}"


_HOST = r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[a-z]{2,12}\b"
_PATH = r"(?::\d{1,5})?(?:/[\w./?=&#%~+-]*[\w])?"
ADDRESSES: list[Rule] = [
    (rf"(?<![\w.+-])[\w.+-]{{1,64}}@{_HOST}", _address),
    (rf"(?<![\w.-])(?:https?://[\w.-]*\w|{_HOST}){_PATH}", _address),
]
CODES: list[Rule] = [
    (
        r"(?<![\w)])\+\d{1,15}(?:[ .-]?\(\d{1,4}\) ?\d{1,8})?(?:[ -]\d{1,8}){0,5}(?![\d,]\d)",
        _telephone,
    ),
    (
        rf"{START}(?:1[ .-])?(?:\(\d{{2,5}}\) ?\d{{3,4}}[ .-]|\d{{3}}([ .-])\d{{3}}\1)\d{{4}}{END}",
        _telephone,
    ),
    (rf"{START}\d{{3}} 0\d{{3}}{END}", _telephone),
    (rf"{START}(?<!\d )0\d{{1,4}}(?:[ -]\d{{2,8}}){{1,4}}{END}", _telephone),
    (r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b", lambda n: spelled(n[0])),
    # A label in capitals, such as PIN, is not the first group of its own code.
    (rf"{START}(?<![-$£€])(?!(?i:{_LABEL}) ){_GROUPS}{END}", _labelled),
    (r"(?<=, [A-Z]{2} )\d{5}(?:-\d{4})?\b", lambda n: spelled(n[0])),
    (rf"{START}(?<![-$£€])\d{{3}}-\d{{4}}{END}(?!-)", _local_number),
    (
        rf"{START}(?<!-)\d+(?:-\d+){{2,8}}{END}",
        lambda n: spelled(n[0]) if len(n[0]) > 8 else n[0].replace("-", ", "),
    ),
    (rf"{START}\d{{4}}(?: \d{{4}}){{3}}{END}", lambda n: spelled(n[0])),
    (r"\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]+\b", _mixed),
    (rf"{START}(?<![.$£€])(?:0\d{{2,}}|\d{{13,}}){END}", lambda n: spelled(n[0])),
    (rf"{START}([vV])?(\d{{1,4}}(?:\.\d{{1,5}}){{1,3}}){END}(?! ?€)", _dotted),
    (r"\b([Rr]oom|[Ss]uite) ([1-9]\d?)(0[1-9]|[1-9]\d)\b", _room),
]
