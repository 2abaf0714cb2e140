import io
import subprocess
import sys
from functools import partial

import pytest
from PIL import Image

from roomtone import MisuseError, hookimpl
from roomtone_bridge import THEMES, Theme
from roomtone_plugins.box.themes import read_catalogue

OCEAN = 'style = "sun"\nbackground = "#002b45"\ntext = "#e0fbfc"\naccent = "#3da5d9"\n'


@pytest.fixture
def start(start, tmp_path):
    """With the box plugin, which must not find a board that the developer has plugged in."""
    return partial(start, f"box.port={tmp_path / 'none'}", real={"box"})


@pytest.fixture
async def assistant(start):
    async with start() as running:
        yield running


def write_theme(home, name, text):
    (home / "themes").mkdir(exist_ok=True)
    (home / "themes" / name).write_bytes(text.encode())


async def listing(assistant):
    return (await assistant.api.get("box")).json()


@pytest.mark.parametrize(
    ("request_", "name"),
    [
        ("use the forest theme", "forest"),
        ("please change your theme to sun set", "sunset"),
    ],
)
async def test_a_theme_is_changed_by_voice_even_if_misspelt(assistant, request_, name):
    assert await assistant.exchange(f"Jarvis, {request_}.") == f"Here's the {name} theme."
    assert [event["name"] for event in assistant.named("box_theme")] == [name]


async def test_an_unknown_theme_is_answered_with_the_choices(assistant):
    answer = await assistant.exchange("Jarvis, use the banana theme.")
    assert answer == "There is no banana theme. Choose default, forest, sunset or pixel."


async def test_a_choice_outlasts_a_restart_and_the_absence_of_its_file(start, home):
    write_theme(home, "ocean.toml", OCEAN)
    async with start() as assistant:
        await assistant.api.post("box/theme", json={"name": " Ocean"})
    (home / "themes" / "ocean.toml").unlink()
    async with start() as assistant:
        assert (await listing(assistant))["theme"] == "default"
    write_theme(home, "ocean.toml", OCEAN)
    async with start() as assistant:
        assert (await listing(assistant))["theme"] == "ocean"


async def test_a_theme_file_as_people_type_it_reads_as_a_clean_one(assistant, home):
    write_theme(home, "ocean.toml", OCEAN.replace("#002b45", "#002244"))
    typed = '\ufeffStyle = "Sun "\r\nBACKGROUND = "#024"\r\ntext="E0FBFC"\r\naccent = " #3DA5D9"'
    write_theme(home, "Déep-Sea.TOML", typed)
    themes = {theme.pop("name"): theme for theme in (await listing(assistant))["themes"]}
    assert themes["deep sea"] == themes["ocean"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OCEAN.replace("#3da5d9", "blue"), "accent: 'blue' is not a colour"),
        (OCEAN.replace("sun", "square"), "no style 'square'. Use round"),
        (OCEAN.replace("accent", "acent"), "Use accent"),
        ("background = ", "not valid TOML"),
    ],
)
def test_a_bad_theme_file_names_its_fault_and_spoils_no_other(home, text, cause):
    write_theme(home, "ocean.toml", text)
    catalogue = read_catalogue(home / "themes", offered=["not a theme"])
    with pytest.raises(MisuseError, match=f"ocean.toml.*{cause}"):
        catalogue.named("ocean")
    assert list(catalogue.themes) == list(THEMES)


async def test_a_plugins_theme_can_be_previewed(start):
    class Paper:
        @hookimpl(optionalhook=True)
        def register_themes(self):
            return [Theme("paper", "#fffff0", "#222222", "#aa0000", style="minimal")]

    async with start(paper=Paper()) as assistant:
        query = {"theme": "paper", "state": "cannot-hear", "width": 160}
        picture = Image.open(
            io.BytesIO((await assistant.api.get("box/preview", params=query)).content)
        )
    assert picture.size == (160, 120)
    assert picture.getpixel((0, 0)) == (255, 255, 240)


@pytest.mark.real
def test_loading_the_plugin_imports_neither_pillow_nor_pyserial():
    check = "import sys, roomtone_plugins.box.plugin; print({'PIL', 'serial'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
