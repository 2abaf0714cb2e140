from roomtone.language.caching import cached_if_short


def test_long_texts_do_not_pile_up_in_the_cache():
    parsed = []
    parse = cached_if_short(parsed.append)
    texts = ["short", *(letter * 1000 for letter in "abc")]
    for text in texts * 2:
        parse(text)
    assert parsed == texts + texts[1:]
