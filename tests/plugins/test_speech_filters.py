import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roomtone.speech.clauses import Clauses
from roomtone_plugins.speech.markup import CODE_LEFT_OUT
from roomtone_plugins.speech.plugin import register_speech_filters

CASES = [
    ("<think>Hm. <think>So.</think>Paris.</think>", "Paris."),
    ("<THINK>a</THINK>Yes.<think>b</think> No.<think>never closed", "Yes. No."),
    ("**Bold** and _soft_ \U0001f600 words.", "Bold and soft words."),
    ("# Steps\n1. Mix it\n2. Bake it", "Steps. 1, Mix it. 2, Bake it"),
    ("Run this:\n```sh\nrm -rf /\n```\nThen wait.", f"Run this: {CODE_LEFT_OUT} Then wait."),
    (
        "See [the docs](https://a.example/x) or https://www.b.example/y?z.",
        "See the docs or a page on b.example.",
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
    ("It was ~~ten pounds~~ eight.", "It was (crossed out: ten pounds) eight."),
    ("| Day | High |\n|---|--:|\n| Mon | -2 |", "Day , High , Mon , -2 ,"),
    ('It is {"age": 3} now.', f"It is {CODE_LEFT_OUT} now."),
    ("Use `__init__` and **2*3**.", "Use __init__ and 2*3."),
    ("\u274c Bleach\n\u2705 Soap", "no Bleach. yes Soap"),
]
HIDDEN = [
    "<|channel>thought\nKeep it short.<channel|>It is old.",
    "thought\nIt is old.",
    "thought\nKeep it short. Very short. Yes.<channel|>It is old.",
    "Keep it short.\n</think>\n\nIt is old.",
    "Okay, so they ask its age. Rome dates from 753 BC. That will do.\n</think>\nIt is old.",
    "[THINK]Keep it short.[/THINK]It is old.",
    "<seed:think>Keep it short.</seed:think>It is old.",
    "<|START_THINKING|>Short.<|END_THINKING|><|START_RESPONSE|>It is old.<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>Short.<|end|><|start|>assistant<|channel|>final<|message|>"
    "It is old.<|return|>",
    "<|channel|>final<|message|>It is old.",
    "analysisKeep it short. Very short.assistantfinalIt is old.",
    '<|channel|>commentary to=functions.age<|message|>{"of": "Rome"}<|call|>It is old.',
    '```json\n{"name": "age", "arguments": {}}\n```\nIt is old.',
    '[{"type": "function", "function": {"name": "age", "arguments": "{}"}}] It is old.',
    'It is old.[TOOL_CALLS]age[ARGS]{"of": "Rome"}',
    'It is old. {"name": "age", "arguments": {"of": "Ro',
]
WHOLE = [
    "Run this:\n\n```python\nif a:\n    print(a  * 2)\n```\n\nThen wait.",
    "```sh\nls\n```",
    "See [the docs](https://a.example/x?y=1). Nice! \U0001f468\u200d\U0001f373 Bye.",
    "| Day | High |\n|---|---|\n| Mon | 20~25 |",
    '{\n  "name": "Ada",\n  "age": 36\n}',
    "Qwen writes `<think>` first. Then:\n```\n<think>x</think>\n```",
    "Thought\nis free.",
    "I need to know which one. Which is it?",
    "A rather long opening, with a comma, \U0001f600",
    "https://a.example/" + "x" * 500,
]
MEANINGFUL = [
    "20~25", "~5", "2*3*4", "2**8", "*", "a_b", "<", ">", "x<y", "<div>", "#1", "C#", "C++", "-5",
    "\u22123", "5-10", "1/3", "5*", "*.txt", "a[1]", "|x|", "2^3", "20\u00b0", "$5", "3.5", "word",
]  # fmt: skip


def shaped(*chunks):
    clauses = Clauses(register_speech_filters())
    return [clause for chunk in chunks for clause in clauses.feed(chunk)] + clauses.flush()


def shown(*chunks):
    stretches = filter(None, (clause.written for clause in shaped(*chunks)))
    return "".join(" " * (each[0] != "\n") + each for each in stretches).strip()


@pytest.mark.parametrize(("written", "spoken"), CASES)
def test_nothing_but_the_answer_is_spoken(written, spoken):
    assert " ".join(shaped(written)) == spoken


@pytest.mark.parametrize("written", HIDDEN)
def test_reasoning_and_written_calls_are_neither_spoken_nor_shown(written):
    assert shaped(*written) == ["It is old."]
    assert shown(*written) == "It is old."


@pytest.mark.parametrize("written", WHOLE)
def test_code_links_and_tables_do_not_vanish_from_the_screen(written):
    assert shown(*written) == written


def test_an_ordinary_answer_is_not_held_back():
    assert Clauses(register_speech_filters()).feed("It is old. Very ") == ["It is old."]


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(MEANINGFUL), st.sampled_from(["", "**", "`"]))))
def test_cleaning_removes_the_markup_and_no_sign_with_a_meaning(words):
    marked = [word if "*" in word and mark == "**" else mark + word + mark for word, mark in words]
    text = " ".join(["Take", *marked])
    assert " ".join(shaped(text)).split() == ["Take", *(word for word, _ in words)]
    assert shown(text) == text


@settings(derandomize=True, max_examples=300)
@given(st.text("0123456789*_~`#|[]<>-. \n\U0001f34e", max_size=20))
def test_cleaning_never_joins_or_loses_numbers(text):
    text = re.sub("`{3}|~{3}", " ", text)
    assert re.findall(r"\d+", " ".join(shaped(text))) == re.findall(r"\d+", text)
    assert shown(text).split() == text.split()


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from([c[0] for c in CASES] + HIDDEN + list(' \n{"<`*')), max_size=4),
    st.data(),
)
def test_chunking_never_changes_the_result(parts, data):
    text = "".join(parts)
    cut = data.draw(st.integers(0, len(text)))
    assert shaped(text) == shaped(*text) == shaped(text[:cut], text[cut:])
    assert shown(text) == shown(*text)


@pytest.mark.parametrize("unit", ["a", "](", "*_"])
def test_the_longest_answer_with_no_space_is_shown_whole_and_spoken_in_pieces(unit):
    text = unit * (30_000 // len(unit))
    clauses = shaped(*text)
    assert "".join(clause.written for clause in clauses) == text
    assert max(map(len, clauses)) <= 400


async def test_a_turn_shows_the_written_answer_and_remembers_it(assistant):
    written = "Type this for 20~25 files:\n```sh\nls  -l\n```\nThe flag means long format."
    assistant.model.will(f"<think>Hm.</think>{written}")
    assert await assistant.typed.ask("tell me about the ls command") == written
    assert "".join(assistant.texts("reply")) == written
    await assistant.typed.ask("and why is that")
    assert any("ls  -l" in message.text for message in assistant.model.prompts[-1])
