import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomtone.speech.clauses import Clauses
from roomtone_plugins.speech.numbers import as_said
from roomtone_plugins.speech.plugin import register_speech_filters

CASES = [
    ("<think>Hm. <think>So.</think>Paris.</think>", "Paris."),
    ("<THINK>a</THINK>Yes.<think>b</think> No.<think>never closed", "Yes. No."),
    ("**Bold** and _soft_ \U0001f600 words.", "Bold and soft words."),
    ("# Steps\n1. Mix it\n2. Bake it", "Steps. Mix it. Bake it"),
    ("Run this:\n```sh\nrm -rf /\n```\nThen wait.", "Run this: Then wait."),
    (
        "See [the docs](https://a.example/x) or https://www.b.example/y?z.",
        "See the docs or b.example.",
    ),
    ('{"name": "set_timer", "arguments": {"note": "a } \\" b"}} Done.', "Done."),
    ('<tool_call>{"name": "x"}</tool_call>', ""),
    ("The set {1, 2} has 2*3 parts.", "The set {1, 2} has 2*3 parts."),
    ("Okay, the user is asking about France. I should be brief. It is Paris.", "It is Paris."),
    ("Okay, let's see. The user wants a joke. Let me think. Knock knock.", "Knock knock."),
    ("We need to respond to a greeting. Hello!", "Hello!"),
    ("I should be able to help. Let me know.", "I should be able to help. Let me know."),
    ("Let me know if the user manual helps.", "Let me know if the user manual helps."),
    ("The user manual says no.", "The user manual says no."),
]


def shaped(*chunks):
    clauses = Clauses(register_speech_filters())
    return [clause for chunk in chunks for clause in clauses.feed(chunk)] + clauses.flush()


@pytest.mark.parametrize(("written", "spoken"), CASES)
def test_nothing_but_the_answer_is_spoken(written, spoken):
    assert " ".join(shaped(written)) == spoken


@given(st.lists(st.sampled_from([c[0] for c in CASES] + list(' \n{"<`*')), max_size=4), st.data())
def test_chunking_never_changes_the_result(parts, data):
    text = "".join(parts)
    cut = data.draw(st.integers(0, len(text)))
    assert shaped(text) == shaped(*text) == shaped(text[:cut], text[cut:])


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$49.95", "forty-nine dollars and ninety-five cents"),
        ("$1 or \u00a30.50", "one dollar or fifty pence"),
        ("$1.5 million", "one point five million dollars"),
        ("In 1920 and the 1980s.", "In nineteen twenty and the nineteen eighties."),
        ("1500 people", "1500 people"),
        ("8:00", "eight o'clock"),
        ("at 9:05 a.m. or 7pm.", "at nine oh five AM or seven PM."),
        ("-3\u00b0C", "minus three degrees Celsius"),
        ("\u20134\u00b0C", "minus four degrees Celsius"),
        ("the 3rd", "the third"),
        ("1 km at 50 km/h, 20%", "one kilometre at fifty kilometres an hour, twenty percent"),
        ("5-10 minutes", "5 to 10 minutes"),
        ("2026-03-01", "March first, twenty twenty-six"),
        ("call 555-0199 about version 1.2.3", "call 555-0199 about version 1.2.3"),
    ],
)
def test_numbers_are_said_as_a_person_says_them(written, said):
    assert as_said(written) == said
