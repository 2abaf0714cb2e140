import pytest

from roomtone_plugins.music.mpd import split_address
from roomtone_plugins.music.names import SURE, Entry, Names

ARTISTS = ["Sigur Rós", "Guns N' Roses", "Def Leppard", "blink-182", "Ludwig van Beethoven"]
ARTISTS += ["Simon & Garfunkel", "U2", "MØ", "Ke$ha", "Beatles, The", "坂本龍一", "!!!"]
NAMES = Names(
    [
        *(Entry("artist", name) for name in ARTISTS),
        *(Entry("genre", name) for name in ("Jazz", "80s")),
        Entry("album", "Sgt. Pepper's Lonely Hearts Club Band", "Beatles, The"),
        Entry("song", "1999", "Prince"),
    ]
)


def best(said):
    found = NAMES.find(said, None, "", exactly=True) or NAMES.find(said, None, "", exactly=False)
    return next((match.entry.name for match in found if match.score >= SURE), None)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("sigur ross", "Sigur Rós"),
        ("guns and roses", "Guns N' Roses"),
        ("deaf leopard", "Def Leppard"),
        ("Blink 182", "blink-182"),
        ("beethoven", "Ludwig van Beethoven"),
        ("Simon and Garfunkle", "Simon & Garfunkel"),
        ("u two", "U2"),
        ("mo", "MØ"),
        ("kesha", "Ke$ha"),
        ("the Beatles", "Beatles, The"),
        ("坂本龍一", "坂本龍一"),
        ("eighties", "80s"),
        ("sergeant peppers", "Sgt. Pepper's Lonely Hearts Club Band"),
        ("nineteen ninety-nine", "1999"),
        ("chess", None),
        ("van", None),
        ("", None),
    ],
)
def test_a_name_is_found_by_its_sound_and_a_mere_likeness_is_not(said, name):
    assert best(said) == name


@pytest.mark.parametrize("address", ["http://pi:6600", "pi:music", "secret@pi", "pi 6600", ":1"])
def test_an_address_that_is_not_host_and_port_is_refused(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        split_address(address)


async def test_with_no_player_it_offers_nothing_and_stop_calls_nothing(assistant):
    assert await assistant.typed.ask("stop") == ""
    assert not assistant.calls()
    assert "play_media" not in [tool.name for tool in assistant.app.tools.offered()]
