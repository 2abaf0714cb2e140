import itertools
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageChops

from roomtone_bridge import (
    SAMPLE_STATES,
    THEMES,
    Activity,
    Animator,
    Card,
    Painter,
    Scene,
    draw,
    sample,
)
from roomtone_bridge.face.text import Font, lettering, wrap

DEFAULT = THEMES["default"]
FONT = Font("inter.otf", 19)
NOON = 1_800_000_000


def play(activities, step=1 / 30):
    animator = Animator()
    return [animator.scene(each, NOON + step * frame) for frame, each in enumerate(activities)]


def speaking(voice_level=0.6, caption=""):
    return Activity("speaking", voice_level=voice_level, caption=caption)


def band(scene):
    return draw(scene, DEFAULT).crop((0, 176, 320, 240))


def test_no_two_states_look_alike_and_no_two_styles_do_in_the_same_colours():
    looks = [replace(DEFAULT, style=theme.style) for theme in THEMES.values()]
    stills = [sample(state, NOON)[0] for state in SAMPLE_STATES]
    pictures = {draw(scene, look).tobytes() for scene in stills for look in looks}
    assert len(pictures) == len(stills) * len(looks)


@pytest.mark.parametrize("size", [(1, 1), (33, 500), (640, 360)])
def test_it_draws_at_sizes_of_any_shape(size):
    for state, theme in zip(SAMPLE_STATES, itertools.cycle(THEMES.values())):
        scene = replace(sample(state, NOON)[0], hold=0.001, muted=True)
        assert draw(scene, theme, size).size == size


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_drawing_only_the_mouth_gives_the_same_pictures_as_drawing_all(theme):
    talk = sample("speaking", NOON)
    widest = [replace(scene, mouth=mouth) for scene in talk[-9:] for mouth in (1, 0)]
    painter, screen, parts = Painter(theme), draw(Scene(), theme), 0
    for scene in [*talk, *widest, replace(talk[-1], muted=True), Scene("listening"), talk[-1]]:
        image, at = painter.paint(scene)
        screen.paste(image, at)
        parts += image.size != screen.size
        assert screen == draw(scene, theme)
    assert parts > len(talk) / 2


def test_gaps_between_syllables_do_not_shut_the_mouth_but_a_pause_does():
    syllables = ([speaking(0.45)] * 3 + [speaking(0)] * 3) * 5
    scenes = play(syllables + [speaking(0)] * 10)
    assert all(scene.mouth > 0 for scene in scenes[: len(syllables)])
    assert scenes[-1].mouth == 0


def test_the_mouth_and_the_ring_follow_their_own_levels():
    soft, loud = (play([speaking(level)])[0] for level in (0.4, 0.75))
    assert 0 < soft.mouth < loud.mouth
    quiet, noisy = (play([Activity("listening", level=x, voice_level=1)])[0] for x in (0.1, 0.8))
    assert (quiet.level, noisy.level, noisy.mouth) == (0, 1, 0)


def test_an_idle_face_blinks_and_otherwise_asks_for_no_attention():
    animator, now, blinks, wakings = Animator(), NOON, 0, 0
    while now < NOON + 600:
        blinks += animator.scene(Activity(level=0.5), now).blink
        now, wakings = now + animator.rest + 1e-4, wakings + 1
    assert 600 / 5.2 < blinks < 600 / 3
    assert wakings <= 2 * blinks + 12


def test_a_clock_that_jumps_back_does_not_stop_the_blinking():
    animator = Animator()
    animator.scene(Activity(), NOON)
    animator.scene(Activity(), NOON - 3600)
    assert 0 < animator.rest <= 5


def test_a_countdown_changes_once_a_second_and_stops_at_zero():
    timer = Activity(card=Card("timer", "Tea", ends_at=NOON + 2.5))
    bands = [band(scene).tobytes() for scene in play([timer] * 25, step=0.2)]
    assert [len(list(same)) for _, same in itertools.groupby(bands)] == [3, 5, 5, 12]


def test_a_long_caption_scrolls_to_its_end_and_the_next_reply_starts_at_its_top():
    words = "One two three four five six seven eight nine ten eleven twelve thirteen fourteen. " * 2
    scenes = play([speaking(caption=words)] * 400 + [speaking(caption=f"Now {words}")])
    lines = [line.text for line in wrap(words, FONT, 300)]
    assert band(scenes[0]) == band(Scene("speaking", caption=" ".join(lines[:2])))
    assert band(scenes[-2]) == band(Scene("speaking", caption=" ".join(lines[-2:])))
    assert scenes[-1].scroll == 0


@given(st.text("WWii  é\n\t\0你", max_size=200))
def test_wrapping_loses_no_letter_and_no_line_overflows(text):
    lines = wrap(text, FONT, 100)
    assert all(FONT.width(line.text) <= 100.001 for line in lines)
    letters = list(filter(str.isalpha, "".join(line.text for line in lines)))
    assert letters == list(filter(str.isalpha, text))


@pytest.mark.parametrize("file", ["inter.otf", "unifont.otf"])
def test_accented_letters_are_not_drawn_as_boxes(file):
    letters = "eéèêëěęẽZŻŽßøñçğőșΩЖ€…\U000e0fff"
    shapes = {lettering(letter, Font(file, 16), 1)[0].tobytes() for letter in letters}
    assert len(shapes) == len(letters)


def test_an_accent_that_is_typed_apart_joins_its_letter():
    assert band(Scene("speaking", caption="cafe\u0301")) == band(Scene("speaking", caption="café"))


def test_every_word_of_a_long_approval_comes_into_view():
    cards = [Card("approval", "Go?", "word " * 60 + end, choices=("Yes", "No")) for end in "AB"]
    first, second = (play([Activity(card=card)] * 6, step=2) for card in cards)
    pairs = zip(first, second, strict=True)
    seen = [ImageChops.difference(draw(a, DEFAULT), draw(b, DEFAULT)).getbbox() for a, b in pairs]
    assert not seen[0]
    assert any(seen)
