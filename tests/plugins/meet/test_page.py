"""The scripts that go into the page, in real Chromium and with no assistant around them."""

from shutil import which

import numpy as np
import pytest
import trio

from roomtone import Audio
from roomtone_bridge import THEMES
from roomtone_plugins.meet import face
from roomtone_plugins.meet.browser import open_tab
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.navigator import Navigator
from roomtone_plugins.meet.outcomes import CallOverError
from tests.plugins.meet.standin import HERE, PATIENCE, stand_in

pytestmark = pytest.mark.real

DOORS = {
    "?notice=No one responded to your request": "unanswered",
    "?notice=You can\u2019t join this video call": "blocked",
    "?captcha": "blocked",
    "?notice=Sign in": "sign_in_required",
    "?notice=Invalid video call name": "bad_link",
    "?notice=The meeting code you entered doesn\u2019t work": "bad_link",
    "?notice=Your meeting code has expired": "bad_link",
    "?notice=There is a problem connecting to this video call": "blocked",
    "no-such-page": "bad_link",
    "?notice=You\u2019ve been removed from the meeting": "removed",
    "?notice=You were removed from the meeting": "removed",
}


@pytest.fixture
async def tab(require, home):
    require("chromium")
    chrome, pictures = Chrome(which("chromium"), home / "profile"), face.drawn(THEMES["default"])
    async with open_tab(chrome, Landmarks.load(home), pictures, offline=True) as tab:
        yield tab


async def test_each_closed_door_is_read_as_itself(tab, home):
    async def outcome(url):
        navigator = Navigator(Landmarks.load(home), "Jarvis", 0)
        try:
            await tab.go(url)
            while True:
                navigator.steer(await tab.look(), 0)
        except CallOverError as over:
            return over.outcome

    with stand_in() as meeting, trio.fail_after(PATIENCE):
        assert {door: await outcome(f"{meeting.url}/{door}") for door in DOORS} == DOORS


async def test_a_button_is_found_by_words_that_are_hidden_from_screen_readers(tab):
    await tab.go(
        "data:text/html,<button aria-label='Ask to join without camera'>"
        "<i aria-hidden=true>icon</i><span aria-hidden=true>Ask to join</span></button>"
    )
    with trio.fail_after(PATIENCE):
        while not (view := await tab.look()).controls:
            pass
    assert view.control(["Ask to join"])


async def test_the_mouth_closes_when_the_call_dies_in_mid_sentence(tab):
    async def run(script):
        return await tab._run(tab._page.evaluate(script))

    async def until(condition):
        while not await run(condition):  # noqa: ASYNC110
            await trio.sleep(0.1)

    with stand_in() as meeting, trio.fail_after(PATIENCE):
        await tab.go(meeting.url)
        await until("() => 'described' in window")
        await run(f"() => {{ {(HERE / 'probe.js').read_text()}; window.watch = watch; }}")
        await run((HERE / "mouth.js").read_text())
        await until("() => probe.mouths.at(-1) < 0.2")
        hum = Audio(np.tile(np.float32([0.3] * 80 + [-0.3] * 80), 1000), 48_000)
        would_end = trio.current_time() + await tab.play(Audio.joined([hum] * 12))
        await until("() => probe.mouths.at(-1) > 0.4")
        await run("() => hangUp()")
        await until("() => probe.mouths.at(-1) < 0.2")
        assert trio.current_time() < would_end
