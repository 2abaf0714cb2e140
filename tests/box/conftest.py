from contextlib import ExitStack

import pytest

from tests.box.board import Board


@pytest.fixture
def plug_in(require, tmp_path):
    """Plugs in a `Board`, given its options."""
    require("micropython")
    with ExitStack() as boards:
        yield lambda **options: boards.enter_context(Board(tmp_path, **options))


@pytest.fixture
def board(plug_in):
    return plug_in()
