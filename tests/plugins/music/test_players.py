"""Dialogues against a real MPD, and a real MPRIS player on a private bus. Time is real here."""

import random
import signal
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
import trio

from roomtone import RoomtoneError
from roomtone.app import Mode
from roomtone.testing import Assistant
from roomtone_plugins.music.guard import Dip
from tests.rigs import music as rig

pytestmark = pytest.mark.real

ALBUMS = {
    ("Beyoncé", "Lemonade", "R&B"): ["Pray You Catch Me", "Hold Up", "Formation"],
    ("AC/DC", "Back in Black", "Hard Rock"): ["Hells Bells", "Shoot to Thrill", "Back in Black"],
    ("Queen", "Greatest Hits", "Rock"): ["Don't Stop Me Now", "Killer Queen (2011 Remaster)"],
    ("ABBA", "Greatest Hits", "Pop"): ["SOS", "Waterloo"],
    ("The Beatles", "Let It Be", "Rock"): ["Two of Us", "Let It Be", "Get Back"],
    ("Miles Davis", "Kind of Blue", "Jazz"): ["So What", "Blue in Green"],
    ("Ben E. King", 'The "Best" \\ Rest', "Soul"): ["Stand by Me"],
    ("Mötley Crüe", "Dr. Feelgood", "Metal"): ["Kickstart My Heart"],
}
FILES = {
    f"{index}/{9 - number}.flac": {
        "ARTIST": artist,
        "ALBUM": album,
        "GENRE": genre,
        "TITLE": title,
        "TRACKNUMBER": number,
    }
    for index, ((artist, album, genre), titles) in enumerate(ALBUMS.items())
    for number, title in enumerate(titles, 1)
} | {"loose/01 Garden Birdsong.flac": {}}


@pytest.fixture(scope="module")
def server(require):
    require("mpd")
    files = [(name, rig.tagged(tags)) for name, tags in FILES.items()]
    with rig.mpd(files, {"Road Trip": ["3/7.flac", "1/8.flac"]}) as running:
        yield running


@pytest.fixture
def mpd(server):
    server.ask("clear", "random 0", "setvol 60")
    return server


@pytest.fixture
def playing(mpd):
    mpd.ask("add 0/8.flac", "add 0/7.flac", "add 0/6.flac", "play")
    return mpd


@pytest.fixture
def desktop(playing, require, monkeypatch):
    require("mpDris2")
    with rig.session_bus() as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus)
        yield lambda: rig.mpris_player(bus, playing)


@pytest.fixture
def open_assistant(home):
    @asynccontextmanager
    async def opened(mpd=None, mode=Mode.COMMAND):
        settings = ["llm.provider=none", *([f"music.mpd={mpd.address}"] if mpd else [])]
        async with Assistant(home, *settings, mode=mode).running() as assistant:
            assistant.ask = assistant.typed.ask
            yield assistant

    return opened


async def test_each_way_of_naming_music_ends_in_the_right_track(mpd, open_assistant):
    async with open_assistant(mpd) as assistant:
        for sentence, tag, value in [
            ("play let it be", "Title", "Two of Us"),
            ("play beyonce", "Artist", "Beyoncé"),
            ("could you put on some AC DC please", "Artist", "AC/DC"),
            ("play dont stop me now", "Title", "Don't Stop Me Now"),
            ("I'd like to listen to some jazz", "Genre", "Jazz"),
            ("play the album back in black", "Title", "Hells Bells"),
            ("play the song back in black", "Title", "Back in Black"),
            ("play my road trip playlist", "Title", "Waterloo"),
            ("play killer queen", "Title", "Killer Queen (2011 Remaster)"),
            ("play stand by me", "Title", "Stand by Me"),
            ("play something by motley crew", "Artist", "Mötley Crüe"),
            ("play the best rest", "Title", "Stand by Me"),
            ("play greatest hits by abba", "Title", "SOS"),
            ("play get back by the beetles", "Title", "Get Back"),
            ("play some R and B music", "Genre", "R&B"),
            ("play garden birdsong", "file", "loose/01 Garden Birdsong.flac"),
        ]:
            said = await assistant.ask(sentence)
            assert (mpd["state"], mpd[tag]) == ("play", value), (sentence, said)


async def test_it_asks_which_and_never_loses_the_queue(playing, open_assistant):
    async with open_assistant(playing) as assistant:
        assert await assistant.ask("play Taylor Swift") == (
            "I couldn't find Taylor Swift in your music."
        )
        assert await assistant.ask("play greatest hits") == (
            "Which one: Greatest Hits by ABBA or Greatest Hits by Queen?"
        )
        assert playing["Title"] == "Pray You Catch Me"
        assert await assistant.ask("Queen") == "Playing Greatest Hits by Queen."
        await assistant.ask("undo that")
        assert (playing["Title"], playing["playlistlength"]) == ("Pray You Catch Me", "3")


async def drive(assistant, player):
    for sentence, answer, name, value in [
        ("what's playing?", "This is Pray You Catch Me by Beyoncé, from Lemonade.", "song", "0"),
        ("next", "Hold Up by Beyoncé.", "song", "1"),
        ("pause", "Paused.", "state", "pause"),
        ("resume", "Playing.", "state", "play"),
        ("turn it up", "Music volume 75 percent.", "volume", "75"),
        ("speak up", "Volume 85 percent.", "volume", "75"),
        ("set the music volume to 30", "Music volume 30 percent.", "volume", "30"),
        ("undo", "Music volume 75 percent.", "volume", "75"),
        ("turn the music up by five", "Music volume 80 percent.", "volume", "80"),
        ("set the music volume to five", "Music volume 50 percent.", "volume", "50"),
        ("set the music volume to 75", "Music volume 75 percent.", "volume", "75"),
        ("pause the music in the bedroom", "I know no player called bedroom.", "state", "play"),
        ("okay, stop it", "Stopped.", "state", "pause"),
        ("stop", "", "state", "pause"),
        ("turn it down", "Volume 70 percent.", "volume", "75"),
    ]:
        assert (await assistant.ask(sentence), player[name]) == (answer, value), sentence


async def test_mpd_is_paused_skipped_and_turned_up(playing, open_assistant):
    async with open_assistant(playing) as assistant:
        await drive(assistant, playing)


async def test_the_desktops_player_needs_no_setting(playing, desktop, open_assistant):
    async with open_assistant(mode=Mode.LIVE) as assistant:

        def is_offered():
            return "control_media" in [tool.name for tool in assistant.app.tools.offered()]

        assert not is_offered()
        with desktop():
            await assistant.until(is_offered, 20)
            await drive(assistant, playing)
            assert "only choose music through MPD" in await assistant.ask("play some jazz music")
        await assistant.until(lambda: not is_offered(), 5)


async def test_a_paused_timer_keeps_its_own_words(playing, open_assistant):
    async with open_assistant(playing) as assistant:
        for sentence in ["set a timer for 5 minutes", "pause it", "resume", "stop the timer"]:
            await assistant.ask(sentence)
        names = [name for name, _ in assistant.calls()]
        assert names == ["set_timer", "pause_timer", "resume_timer", "cancel_timer"]


async def test_stop_goes_to_the_alarm_then_its_speech_then_the_music(playing, open_assistant):
    async with open_assistant(playing, Mode.LIVE) as assistant:
        await assistant.ask("set a timer for one second")
        await assistant.until(lambda: assistant.state == "speaking", 10)
        await assistant.ask("stop")
        await assistant.until(lambda: not assistant.status.cards, 5)
        assert playing["state"] == "play"

        await assistant.hear("Jarvis, what can you do?")
        await assistant.until(lambda: assistant.state == "speaking", 10)
        await assistant.hear("Jarvis, stop")
        await assistant.until(lambda: assistant.state == "idle", 10)
        assert playing["state"] == "play"

        assert await assistant.exchange("Jarvis, stop") == "Stopped."
        assert playing["state"] == "pause"


@pytest.mark.parametrize("with_mpd", [True, False])
async def test_music_ducks_and_comes_back_to_what_the_user_last_chose(
    playing, desktop, open_assistant, with_mpd
):
    """mpDris2 is a second face of the same player, which must not be turned down twice."""
    with desktop():
        async with open_assistant(with_mpd and playing, Mode.LIVE) as assistant:

            async def volume_becomes(percent):
                await assistant.until(lambda: playing["volume"] == str(percent), 5)

            assistant.app.room.summon()
            await volume_becomes(24)
            assert await assistant.ask("turn the music up") == "Music volume 70 percent."
            await volume_becomes(28)
            assistant.app.stop("test")
            await volume_becomes(70)

            assistant.app.room.summon()
            await volume_becomes(28)
            playing.ask("setvol 45")
            await trio.sleep(0.4)
            assistant.app.stop("test")
            await trio.sleep(1)
            assert playing["volume"] == "45"

            assistant.app.room.summon()
            await volume_becomes(18)
    assert playing["volume"] == "45"


SUMMONED = """
import pathlib, sys, trio
from roomtone.testing import Assistant
async def main(home, address):
    settings = ["llm.provider=none", "meaning.provider=none", f"music.mpd={address}"]
    async with Assistant(pathlib.Path(home), *settings).running() as assistant:
        while True:
            assistant.app.room.summon()
            await trio.sleep(2)
trio.run(main, *sys.argv[1:])
"""


def test_music_comes_back_after_kill_9_with_no_restart(playing, home):
    with subprocess.Popen([sys.executable, "-c", SUMMONED, home, playing.address]) as process:
        try:
            rig.wait_until(lambda: playing["volume"] == "24", 60)
        finally:
            process.send_signal(signal.SIGKILL)
    rig.wait_until(lambda: playing["volume"] == "60")


async def test_a_dip_that_outlasts_the_machine_ends_at_the_next_start(playing, open_assistant):
    async with open_assistant(playing) as assistant:
        row = "INSERT INTO music_dips VALUES (?, 60, 24)"
        await assistant.app.store.execute("music", row, f"mpd {playing.address}")
    playing.ask("setvol 24")
    async with open_assistant(playing, Mode.LIVE) as assistant:
        await assistant.until(lambda: playing["volume"] == "60", 5)


async def test_a_dead_server_or_a_wrong_password_gets_one_sentence(
    mpd, open_assistant, monkeypatch
):
    mpd.stop()
    try:
        async with open_assistant(mpd) as assistant:
            down = f"I can't reach MPD at {mpd.address}. Start it, or check music.mpd."
            assert await assistant.ask("play some music") == down
            assert assistant.status.problems["music library"] == down
            assert await assistant.ask("stop") == ""
            assert await assistant.ask("turn it up") == "Volume 85 percent."
    finally:
        mpd.start('password "open-sesame@read,add,control"\ndefault_permissions ""\n')
    try:
        async with open_assistant(mpd) as assistant:
            check = assistant.app.call_hook("register_checks")["music"]["music"]
            with pytest.raises(RoomtoneError, match="wants the right password"):
                await check()
            monkeypatch.setenv("MPD_PASSWORD", "open-sesame")
            assert f"has {len(FILES)} songs" in await check()
    finally:
        mpd.stop()
        mpd.start()


ORDERS = [
    ("play Queen", "played Queen"),
    ("play some jazz", "played some jazz"),
    ("put on the album Lemonade", "put on the album Lemonade"),
    ("play my road trip playlist", "played my road trip playlist"),
    ("pause the music", "paused the music"),
    ("stop the music", "stopped the music"),
    ("skip this song", "skipped this song"),
    ("go to the next track", "went to the next track"),
    ("turn the music up", "turned the music up"),
    ("turn it down", "turned it down"),
    ("set the music volume to 20", "set the music volume to 20"),
    ("turn shuffle on", "turned shuffle on"),
]
UNMEANT = [
    *("don't {0}", "please do not {0}", "never {0}", "I don't want you to {0}"),
    *("whatever you do, don't {0}", "there's no need to {0}", "you shouldn't {0}"),
    *("what would happen if I said {0}", "if it rains, {0}", "imagine I asked you to {0}"),
    *("should I {0}?", "suppose you {1}", "I might {0} later", "{0} if she comes home"),
    *("did you {0}?", "why did you {0}", "I {1} yesterday", "she said {0}", "who {1}?"),
    *("he told me to {0}", "my brother {1}", 'Tom shouted, "{0}"', "how do I {0}"),
]


async def test_nothing_negated_hypothetical_or_reported_changes_anything(playing, open_assistant):
    def state():
        status = playing.ask("status")
        return [status.get(name) for name in ("state", "songid", "playlist", "volume", "random")]

    sentences = [frame.format(*order) for frame in UNMEANT for order in ORDERS]
    acted_on = []
    async with open_assistant(playing) as assistant:
        for sentence in random.Random(0).sample(sentences, 120):
            before = state()
            await assistant.ask(sentence)
            if state() != before:
                acted_on.append(sentence)
                playing.ask("play 0", "setvol 60", "random 0")
    assert not acted_on, "\n".join(acted_on)


def test_a_slow_players_report_of_the_dip_before_is_not_taken_for_the_users_choice():
    dip = Dip(usual=70, lowered=28, earlier=24)
    assert [volume for volume in range(101) if dip.holds(volume)] == [24, 27, 28, 29, 70]
