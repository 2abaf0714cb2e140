import pytest

from roomtone.storage.instance import Instance
from roomtone.storage.paths import Paths


@pytest.mark.parametrize("damage", [b"\xff\xfe\x00\x81", b"two words", b"\n"])
def test_a_token_file_that_is_no_token_is_replaced_once(home, damage):
    paths = Paths.under(home)
    first = Instance(paths).token()
    (paths.state / "token").write_bytes(damage)
    second = Instance(paths).token()
    assert len(second) == len(first)
    assert Instance(paths).token() == second != first
