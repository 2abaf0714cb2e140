import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomtone.speech.clauses import LONGEST_CLAUSE, Clauses


def split(*chunks):
    clauses = Clauses()
    return [clause for chunk in chunks for clause in clauses.feed(chunk)] + clauses.flush()


@given(st.sets(st.integers(0, 40)))
def test_abbreviations_and_prices_do_not_end_a_sentence_in_any_chunking(cuts):
    text = "Dr. Lee at 9:30 a.m. costs $3.14. Fine."
    edges = sorted({0, *cuts, len(text)})
    chunks = [text[start:end] for start, end in zip(edges, edges[1:], strict=False)]  # noqa: RUF007
    assert split(*chunks) == ["Dr. Lee at 9:30 a.m. costs $3.14.", "Fine."]


@pytest.mark.parametrize("text", ["word " * 200, "A long opening without any stop, " * 9])
def test_text_with_no_sentence_end_is_not_held_back_or_lost(text):
    clauses = split(text)
    assert max(map(len, clauses)) <= LONGEST_CLAUSE
    assert " ".join(clauses).split() == text.split()
