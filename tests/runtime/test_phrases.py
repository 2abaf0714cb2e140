import pytest

from roomtone import phrases


@pytest.mark.parametrize(
    ("test", "repeated"),
    [
        (phrases.declines, "no, " * 50),
        (phrases.agrees, "do it, " * 30),
        (phrases.is_backchannel, "ha" * 50),
        (phrases.is_backchannel, "mm " * 50),
        (phrases.is_wordless, "m" * 100),
    ],
)
def test_a_repeated_word_before_other_words_does_not_hang_the_assistant(test, repeated):
    assert test(repeated)
    assert not test(f"{repeated} blue")
