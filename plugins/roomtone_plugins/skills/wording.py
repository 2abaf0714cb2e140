"""Small points of English that the skills' replies share."""


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_article(thing: object) -> str:
    """As in "a pasta timer" and "an egg timer"."""
    return f"{'an' if str(thing)[0].lower() in 'aeiou' else 'a'} {thing}"
