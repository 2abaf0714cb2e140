import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roomtone_plugins.speech.pronunciation import as_said


def table(text):
    rows = [row.strip().split(" | ") for row in text.strip().splitlines()]
    return pytest.mark.parametrize(("written", "said"), rows)


@table("""
    20~25 minutes | 20 to 25 minutes
    100-150 grams | 100 to 150 grams
    between 5\u201310 people | between 5 and 10 people
    -5~3°C | minus 5 to three degrees Celsius
    $20-$35 | twenty to thirty-five dollars
    10%-20% | ten percent to twenty percent
    1939-45 | nineteen thirty-nine to forty-five
    9am-5pm, Mon-Fri | nine AM to five PM, Monday to Friday
    won 3-1 | won 3 to 1
    500-1000 | 500 to 1000
    \u20134°C | minus four degrees Celsius
    a 5-star F-16 | a 5-star F-16
""")
def test_a_range_is_not_a_dash_or_a_minus(written, said):
    assert as_said(written) == said


@table("""
    1/3 cup | a third of a cup
    1 1/2 tsp | one and a half teaspoons
    1-1/2 cups | one and a half cups
    ½ mile | half a mile
    2¾ | two and three quarters
    open 24/7 | open twenty-four seven
    tea and/or milk | tea and or milk
    8/10 | eight out of ten
    120/80 mmHg | one hundred twenty over eighty millimetres of mercury
""")
def test_a_fraction_is_not_a_slash(written, said):
    assert as_said(written) == said


@table("""
    Your code is 482913. | Your code is four eight two, nine one three.
    Your PIN is 1984. | Your PIN is one nine eight four.
    Use PIN 1984. | Use PIN one nine eight four.
    OTP 482913 | OTP four eight two, nine one three
    The code is 1500 lines long. | The code is 1500 lines long.
    It has 482913 people. | It has 482913 people.
    Flight BA249 | Flight B A, two four nine
    SW1A 1AA | S W one A, one A, A
    call 555-0199 | call five five five, zero one nine nine
    +44 20 7946 0958 | plus four four, two zero, seven nine four six, zero nine five eight
    Call 911. | Call nine one one.
    version 3.10 | version three point ten
    bbc.co.uk/news | bbc dot co dot uk slash news
    a_b@example.com | a underscore b at example dot com
""")
def test_a_code_is_not_an_amount(written, said):
    assert as_said(written) == said


@table("""
    03/14/2027 | March fourteenth, twenty twenty-seven
    14/03/2027 | the fourteenth of March, twenty twenty-seven
    04.03.2027 | the fourth of March, twenty twenty-seven
    03/04/2027 | three, four, twenty twenty-seven
    2026-03-01 | March first, twenty twenty-six
    Tue, Jan 5 | Tuesday, January fifth
    In 1920 and the 1980s. | In nineteen twenty and the nineteen eighties.
    1500 people | 1500 people
    12 times 144 is 1728. | 12 times 144 is 1728.
    8:00 | eight o'clock
    at 9:05 a.m. or 7pm. | at nine oh five AM or seven PM.
    the 3rd | the third
""")
def test_a_date_is_a_date_and_an_ambiguous_one_names_no_month(written, said):
    assert as_said(written) == said


@table("""
    1013 hPa | one thousand thirteen hectopascals
    20 m² | twenty square metres
    1 km at 50 km/h, 20% | one kilometre at fifty kilometres an hour, twenty percent
    a 10 km race | a ten kilometre race
    1 kWh | one kilowatt hour
    $49.95 | forty-nine dollars and ninety-five cents
    $1 or £0.50 | one dollar or fifty pence
    $1.5 million | one point five million dollars
    $9/month | nine dollars per month
    2*3*4 = 24 | 2 times 3 times 4 equals 24
    5 - -3 = 8 | 5 minus minus 3 equals 8
    2^10 < x | 2 to the power of 10 less than x
    #1 in C# | number 1 in C sharp
    Henry VIII | Henry the eighth
""")
def test_units_money_and_signs_are_words(written, said):
    assert as_said(written) == said


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"0123456789-/:.,~$%² ½m", "00", "12", "2027", "May ", "code "])))
def test_no_text_is_refused_or_left_with_nothing_to_say(pieces):
    text = "".join(pieces)
    assert re.search(r"\w", as_said(text)) or not re.search(r"\w", text)


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("Bake it for 20~25 minutes.", r"(20|twenty) ?(to|-) ?(25|twenty.5) minutes"),
        ("Add 1/3 cup of sugar.", "a third of a cup"),
        ("The room is 20 m².", "(20|twenty) square met"),
    ],
)
def test_the_real_voice_is_heard_to_say_it(speak, transcribe, written, heard):
    assert re.search(heard, transcribe(speak(as_said(written))))
