"""Where one thing on a list ends and the next begins, which takes some knowledge of the things."""

import re

from roomtone import split_items, word_set

_PAIRS = re.compile(
    r"\b(?:mac(?:aroni)? and cheese|(\w+) and \1|fish and chips|salt and vinegar|cheese and onion"
    r"|sour cream and (?:onion|chive)|pork and beans|sweet and sour|oil and vinegar|fruit and nut"
    r"|cookies and cream|steak and (?:kidney|ale)|chicken and mushroom|head and shoulders"
    r"|ben and jerry'?s|arm and hammer|m and ms?|gin and tonic|black and white|mum and dad"
    r"|mom and dad"
    r"|bread and butter (?:pickles|pudding)|shampoo and conditioner set|pick and mix)\b",
    re.IGNORECASE,
)
_STAPLES = word_set(
    "milk bread butter cheese rice pasta flour sugar salt pepper tea coffee ham bacon chicken beef "
    "yogurt yoghurt cereal lettuce spinach garlic celery broccoli honey jam soap shampoo"
    " toothpaste "
    "bleach ketchup mustard mayo mayonnaise juice wine beer water cream oil vinegar cucumber foil"
)
_COMPOUNDS = re.compile(
    r"(?:\w+ (?:juice|oil|vinegar|water)|garlic (?:bread|butter|salt|mayo)"
    r"|(?:cream|rice|honey|coffee) \w+"
    r"|\w+ cream|(?:bread|pasta) (?:flour|rolls|crumbs|sticks)|tea (?:bags|towels|lights)"
    r"|celery \w+"
    r"|(?:cheese|chicken|beef|ham|bacon|butter|sugar|mustard|broccoli|water|spinach|garlic|wine) "
    r"(?!eggs|apples|bananas|onions|potatoes|tomatoes|carrots|lemons)\w+s"
    r"|butter (?:lettuce|chicken|milk))"
)


def split_things(text: str) -> list[str]:
    guarded = _PAIRS.sub(lambda pair: re.sub("(?i) (and) ", "\0\\1\0", pair[0]), text)
    items = [item.replace("\0", " ") for item in split_items(guarded)]
    if "," in text or len(items) < 2:
        return items
    return [*(thing for item in items[:-1] for thing in _run_together(item)), items[-1]]


def _run_together(item: str) -> list[str]:
    """Said with no commas, as in "milk eggs and bread". A plural or a staple ends a thing."""
    if _PAIRS.match(item):
        return [item]  # It is a flavour: "salt and vinegar crisps".
    words, things = item.split(), [""]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        things[-1] = f"{things[-1]} {word}".strip()
        is_compound = _COMPOUNDS.fullmatch(f"{word} {following}".lower()) and not _is_plural(word)
        if _is_whole(word) and _is_whole(following) and not is_compound:
            things.append("")
    return things


def _is_whole(word: str) -> bool:
    return word.lower() in _STAPLES or _is_plural(word)


def _is_plural(word: str) -> bool:
    return bool(re.fullmatch(r"(?!brussels|sports|kids|christmas)[a-z]{2,}[^su']s", word))
