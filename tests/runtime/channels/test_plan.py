"""`[rooms.NAME]` in the settings."""

import pytest

from roomtone import MisuseError
from roomtone.storage.settings import store_setting
from roomtone.testing import Assistant

LOCAL = 'input = "a"\noutput = "b"\n'


def rooms(home, text, *settings):
    (home / "settings.toml").write_text(text, "utf-8", newline="")
    return [(room.name, room.title, room.fault) for room in Assistant(home, *settings).app.rooms]


@pytest.mark.parametrize(
    "text",
    [
        f"[rooms.living_room]\n{LOCAL}",
        f'\ufeff[Rooms."Living Room"]\n{LOCAL.upper()}'.replace("\n", "\r\n"),
        '[rooms]\nliving-room = { input = "a", output = "b" }',
    ],
)
def test_a_room_is_the_same_however_it_is_written(home, text):
    assert rooms(home, text) == [("room", "", ""), ("living_room", "living room", "")]


def test_a_table_with_no_devices_names_the_first_room(home):
    assert rooms(home, f"[rooms.kitchen]\n{LOCAL}[rooms.study]\n") == [
        ("room", "study", ""),
        ("kitchen", "kitchen", ""),
    ]


def test_with_no_audio_of_its_own_the_first_table_is_the_first_room(home):
    text = f"[rooms.kitchen]\n{LOCAL}"
    assert rooms(home, text, "audio.provider=none") == [("kitchen", "kitchen", "")]


@pytest.mark.parametrize(
    ("keys", "fault"),
    [
        ('input = "a"', "Set rooms.hall.input and rooms.hall.output, or rooms.hall.satellite."),
        (f'{LOCAL}satellite = "c"', "has both a satellite and devices on this machine"),
    ],
)
def test_a_half_made_room_names_its_fault_and_costs_only_itself(home, keys, fault):
    first, hall = rooms(home, f"[rooms.hall]\n{keys}")
    assert not first[2]
    assert fault in hall[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[rooms]\ninput = "a"', "Each room needs a name"),
        ('[rooms.hall]\nimput = "a"', r"Did you mean rooms\.hall\.input"),
        ("[rooms.typed]", "cannot be called typed"),
        ('[rooms."../x"]', "needs a name of a few words"),
        ('[rooms.Hall]\narea = "a"\n[rooms.hall]\narea = "b"', r"sets rooms\.hall\.area twice"),
        ("".join(f"[rooms.r{number}]\n" for number in range(17)), "limit of 16 rooms"),
    ],
)
def test_a_mistake_in_the_rooms_is_named(home, text, message):
    with pytest.raises(MisuseError, match=message):
        rooms(home, text)


def test_a_rooms_setting_is_saved_in_its_own_table(home):
    (file := home / "settings.toml").write_text('# Mine\n[rooms."Living Room"]\ninput = "a"\n')
    store_setting(file, "rooms.living_room", "output", "b")
    store_setting(file, "rooms.hall", "satellite", "c")
    assert file.read_text() == (
        f'# Mine\n[rooms."Living Room"]\n{LOCAL}\n[rooms.hall]\nsatellite = "c"\n'
    )
