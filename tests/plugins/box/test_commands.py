import pytest
from PIL import Image

from tests.rigs.board import wait_for

pytestmark = pytest.mark.real


def test_a_theme_reaches_the_board_with_no_assistant_running(board, roomtone):
    wait_for(lambda: board.lcd.backlight)
    result = roomtone("box", "theme", "Sunset", f"--set=box.port={board.port}")
    assert result.stdout == "The theme is sunset.\n"
    assert board.theme() == "sunset"
    wait_for(lambda: board.screen().getpixel((0, 0)) == (0x38, 0, 0))


def test_a_preview_needs_no_board(roomtone, tmp_path):
    out = tmp_path / "face.GIF"
    roomtone("box", "preview", "--theme=pixel", "--state=Speaking", "--out", out)
    with Image.open(out) as gif:
        assert (gif.format, gif.size) == ("GIF", (320, 240))
        assert gif.n_frames > 20
