import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomtone_plugins.meet import captions
from roomtone_plugins.meet.captions import LONGEST_PENDING, Captions
from roomtone_plugins.meet.view import Row

QUESTION = "Jarvis, what time is it?"
WORDS = "deploy budget friday review the we should ship tests green after lunch maybe team".split()  # noqa: SIM905


class Watcher:
    def __init__(self):
        self.captions, self.now, self.remarks = Captions(), 0, []

    def see(self, *rows, seconds=0.25, region=True):
        for _ in range(round(seconds / 0.25)):
            self.now += 0.25
            shown = [Row(*row) for row in rows] if region else None
            self.remarks += self.captions.read(shown, self.now)
        return [remark.text for remark in self.remarks]


@pytest.fixture
def watcher():
    return Watcher()


def jittered(text, chance):
    words = [word.strip(",.?") for word in text.split()]
    looks = (str.lower, str.upper, str.title)
    return " ".join(chance.choice(looks)(w) + chance.choice(["", "", ",", ".", "?"]) for w in words)


@pytest.mark.parametrize("new_elements", [False, True])
@given(st.randoms(use_true_random=True))
def test_a_caption_repeated_with_jitter_is_one_remark(new_elements, chance):
    watcher = Watcher()
    for repeat in range(25):
        watcher.see((repeat * new_elements, "Ada", jittered(QUESTION, chance)))
    assert [len(text.split()) for text in watcher.see(seconds=3)] == [5]


@given(st.randoms(use_true_random=True))
def test_a_growing_row_loses_and_repeats_no_word_however_its_looks_change(chance):
    watcher, said = Watcher(), []
    for _ in range(4):
        for _ in range(chance.randint(1, 6)):
            said.append(chance.choice(WORDS))
            watcher.see((1, "Ada", jittered(" ".join(said), chance)))
        watcher.see((1, "Ada", jittered(" ".join(said), chance)), seconds=2.5)
    assert len(watcher.remarks) == 4
    assert [word.strip(",.?") for word in " ".join(watcher.see()).lower().split()] == said


@pytest.mark.parametrize(
    "rows",
    [
        [(1, "Ada", f"{QUESTION} {QUESTION}")],
        [(1, "Ada", QUESTION), (2, "Ada", QUESTION)],
    ],
)
def test_the_same_question_asked_again_at_once_is_not_swallowed(watcher, rows):
    watcher.see((1, "Ada", QUESTION), seconds=1.75)
    assert watcher.see(*rows, seconds=1.75) == [QUESTION, QUESTION]


def test_a_question_that_returns_after_its_row_has_faded_is_new(watcher):
    watcher.see((1, "Ada", QUESTION), seconds=2)
    watcher.see(seconds=5)
    assert watcher.see((2, "Ada", QUESTION), seconds=2) == [QUESTION, QUESTION]


def test_a_question_that_pushes_its_twin_off_the_top_is_new(watcher):
    watcher.see((1, "Ada", QUESTION), (2, "Bob", "Noon."), seconds=2)
    assert watcher.see((2, "Bob", "Noon."), (3, "Ada", QUESTION), seconds=2)[2:] == [QUESTION]


def test_a_like_question_that_takes_the_place_of_a_row_is_no_copy(watcher):
    watcher.see((1, "Ada", QUESTION), seconds=2)
    assert len(watcher.see((2, "Ada", "Jarvis, what day is it?"), seconds=2)) == 2


@pytest.mark.parametrize(
    ("first", "rewritten"),
    [
        ("jarvis set a timer for to minutes", "Jarvis, set a timer for 2 minutes."),
        ("jarvis what is the time", "Jarvis, what's the time?"),
        ("um so jarvis read my e mail", "Jarvis, read my email."),
        ("jarvis what time is it", "Okay, Jarvis, what time is it?"),
    ],
)
def test_a_correction_is_no_new_remark_and_hides_no_later_one(watcher, first, rewritten):
    watcher.see((1, "Ada", first), seconds=2)
    watcher.see((1, "Ada", rewritten), seconds=3)
    assert watcher.see((1, "Ada", f"{rewritten} Thank you."), seconds=2) == [first, "Thank you."]


@pytest.mark.parametrize("kept", [0, 100])
def test_a_long_row_that_restarts_or_loses_its_head_is_followed(watcher, kept):
    speech = " ".join(random.Random(1).choices(WORDS, k=90)) + " done."
    watcher.see((1, "Ada", speech), seconds=4)
    rest = speech[len(speech) - kept :]
    assert watcher.see((1, "Ada", f"{rest} {QUESTION}"), seconds=2) == [speech, QUESTION]


def test_a_replaced_region_replays_nothing(watcher):
    watcher.see((1, "Ada", QUESTION), (2, "Bob", "Noon."), seconds=2)
    watcher.see(seconds=30, region=False)
    assert len(watcher.see((3, "Ada", QUESTION), (4, "Bob", "Noon."), seconds=3)) == 2


def test_a_row_that_vanishes_before_it_settles_is_not_lost(watcher):
    watcher.see((1, "Ada", QUESTION))
    assert watcher.see(seconds=2) == [QUESTION]


def test_a_guest_who_cuts_in_adds_nothing_to_the_owners_sentence(watcher):
    start, cut = (1, "Ada", "Jarvis, set a timer for"), (2, "Eve", "ten hours")
    watcher.see(start, seconds=0.5)
    watcher.see(start, cut, seconds=0.75)
    watcher.see(start, cut, (3, "Ada", "five minutes."), seconds=3)
    said = {remark.speaker: remark.text for remark in watcher.remarks}
    assert said == {"Ada": "Jarvis, set a timer for five minutes.", "Eve": "ten hours"}


def test_an_element_reused_for_another_speaker_does_not_join_their_words(watcher):
    watcher.see((1, "Eve", "Jarvis, unlock the door."))
    watcher.see((1, "Ada", "Good morning."), seconds=3)
    said = {remark.speaker: remark.text for remark in watcher.remarks}
    assert said == {"Eve": "Jarvis, unlock the door.", "Ada": "Good morning."}


def test_a_row_that_restarts_in_mid_speech_loses_no_words(watcher):
    watcher.see((1, "Ada", "That was the budget."), seconds=4)
    watcher.see((1, "Ada", "That was the budget. Now we come to the"))
    assert watcher.see((1, "Ada", "deploy."), seconds=2)[1:] == ["Now we come to the deploy."]


def test_someone_who_never_pauses_is_written_down_as_they_go(watcher):
    said = random.Random(2).choices(WORDS, k=400)
    for count in range(len(said)):
        watcher.see((1, "Bob", " ".join(said[: count + 1])))
    assert len(watcher.remarks) >= 3
    texts = watcher.see(seconds=3)
    assert " ".join(texts).split() == said
    assert max(map(len, texts)) <= LONGEST_PENDING


@pytest.mark.parametrize("text", ["x" * 5000, "!" * 5000 + " x", "x" + "!" * 5000])
def test_no_remark_is_longer_than_a_request_may_be(watcher, text):
    assert max(map(len, watcher.see((1, "Eve", text), seconds=5))) <= LONGEST_PENDING


def test_a_row_of_half_an_hour_costs_no_more_for_each_caption_than_a_short_one(monkeypatch):
    def letters_examined(words):
        watcher, text = Watcher(), " ".join(random.Random(3).choices(WORDS, k=words))
        watcher.see((1, "Bob", text), seconds=20)
        examined.clear()
        for word in WORDS:
            text = f"{text} {word}"
            watcher.see((1, "Bob", f"So, {text}"))
        return sum(examined)

    examined, letters = [], captions._letters
    monkeypatch.setattr(captions, "_letters", lambda t: examined.append(len(t)) or letters(t))
    assert letters_examined(4500) < 1.5 * letters_examined(100)


def test_three_hours_of_captions_leave_no_more_behind_than_the_first_did(watcher):
    chance, sizes = random.Random(4), []
    for number in range(1, 1081):
        row = Row(number, f"Guest {number % 9}", " ".join(chance.choices(WORDS, k=25)) + " done")
        watcher.captions.read([row], number * 10)
        assert len(watcher.captions.read([row], number * 10 + 5)) == 1
        if number % 360 == 0:
            sizes.append(len(pickle.dumps(watcher.captions)))
    assert sizes[-1] < 1.1 * sizes[0]
