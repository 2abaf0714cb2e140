import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomtone import plain, spell_number, split_sentences, stem


@given(st.text("ab .?!*\n"))
def test_splitting_sentences_loses_only_spaces(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("word", ["deploy", "deploys", "deployed", "deploying", "deployment"])
def test_the_forms_of_a_word_share_a_stem(word):
    assert stem(word) == "deploy"


def test_case_punctuation_and_curly_apostrophes_make_no_difference():
    assert plain("  DON\u2019T,  stop! ") == "don't stop"


def test_a_number_has_three_spoken_forms():
    forms = [spell_number(1921, form) for form in ("cardinal", "ordinal", "year")]
    hundreds = "one thousand nine hundred"
    assert forms == [f"{hundreds} twenty-one", f"{hundreds} twenty-first", "nineteen twenty-one"]
