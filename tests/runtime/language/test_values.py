from datetime import date, datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomtone import Moment, Repeat, parse_duration, say_duration, spell_number
from roomtone.language.numbers import parse_number
from roomtone.language.records import Record, chosen

FRIDAY = datetime(2026, 3, 6, 14).timestamp()


def parse(words):
    with patch("time.time", lambda: FRIDAY):
        return Moment.parse(words)


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("7 a.m.", "03-07 07:00"),
        ("for seven thirty", "03-06 19:30"),
        ("at 7.05 pm", "03-06 19:05"),
        ("half past six tomorrow morning", "03-07 06:30"),
        ("half six", "03-06 18:30"),
        ("quarter to eight in the evening", "03-06 19:45"),
        ("tonight at 9", "03-06 21:00"),
        ("tomorrow afternoon at 3", "03-07 15:00"),
        ("noon on monday", "03-09 12:00"),
        ("midnight", "03-07 00:00"),
        ("1830", "03-06 18:30"),
        ("every weekday at 7", "03-09 07:00"),
        ("in 20 minutes", "03-06 14:20"),
        ("on the 3rd of April at 9 am", "04-03 09:00"),
    ],
)
def test_moments_are_understood_as_people_say_them(said, meant):
    assert f"{datetime.fromtimestamp(parse(said).first(FRIDAY)):%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    "said",
    ["25 o'clock", "the 30th of February", "at 7 unless it rains", "Monday the 7th of March"],
)
def test_a_moment_with_a_word_left_over_or_wrong_is_none(said):
    assert parse(said) is None


@pytest.mark.parametrize(
    ("today", "said", "meant"),
    [
        (datetime(2026, 4, 10), "the 31st", "2026-05-31"),
        (datetime(2026, 1, 31), "the 30th", "2026-03-30"),
        (datetime(2026, 4, 10), "the 31st of this month", "None"),
        (datetime(2026, 4, 10), "the 32nd", "None"),
    ],
)
def test_a_day_that_this_month_lacks_is_in_the_next_that_has_it(today, said, meant):
    with patch("time.time", today.timestamp):
        moment = Moment.parse(said)
    assert str(moment and moment.day) == meant


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("every Monday and Wednesday", "FREQ=WEEKLY;BYDAY=MO,WE"),
        ("Monday to Friday", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("every other Thursday", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH"),
        ("the first of every month", "FREQ=MONTHLY;BYMONTHDAY=1"),
        ("the last Friday of the month", "FREQ=MONTHLY;BYDAY=FR;BYSETPOS=-1"),
        ("every two hours", "FREQ=HOURLY;INTERVAL=2"),
        ("every day except Sunday", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR,SA"),
        ("Wednesday nights", "FREQ=WEEKLY;BYDAY=WE"),
        ("weekday mornings", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"),
        ("in the evenings", "FREQ=DAILY"),
    ],
)
def test_repeats_are_understood_and_read_back(said, rule):
    assert parse(said).repeat.rule == rule
    assert parse(str(Repeat.from_rule(rule))).repeat.rule == rule


@given(st.integers(0, 10**7))
def test_a_number_is_the_same_in_words_and_figures(number):
    assert parse_number(spell_number(number).replace(",", "")) == number
    assert parse_number(f"{number:,}") == number


@given(st.integers(1, 10**6))
def test_a_length_of_time_is_understood_as_it_is_said(seconds):
    assert parse_duration(say_duration(seconds)) == seconds


@given(st.text(max_size=60) | st.from_regex(r"((at|every|half|\d{1,20}|of|to|may|am|:) ?){1,7}"))
def test_no_text_crashes_a_parser(text):
    assert isinstance(parse(text), Moment | None)
    assert isinstance(parse_duration(text), int | None)
    assert isinstance(parse_number(text), int | float | None)


def test_the_29th_of_february_is_the_next_leap_day():
    assert parse("the 29th of February").day == date(2028, 2, 29)
    assert parse("the 29th of February 2027") is None


def test_number_zero_does_not_choose_the_last_option():
    options = [Record("1", "the pasta timer"), Record("2", "the rice timer")]
    assert chosen("number two", options) == options[1:]
    assert chosen("number zero", options) is None
    assert chosen("number three", options) is None
