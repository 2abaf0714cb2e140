import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugins.meet.janus_call import PITCH

pytestmark = pytest.mark.real


def test_the_bridge_carries_a_call_on_a_server_and_page_that_are_not_ours(require, tmp_path):
    for program in ("chromium", "janus", "unshare", "ip"):
        require(program)
    apart = ["unshare", "--map-root-user", "--net"]
    ran = subprocess.run(
        [*apart, sys.executable, "-m", "tests.plugins.meet.janus_call", tmp_path],
        cwd=Path(__file__).parents[3],
        stdout=subprocess.PIPE,
        check=True,
    )
    crossed = json.loads(ran.stdout)
    assert crossed["pitch"] == pytest.approx(PITCH, abs=20)
    assert crossed["mouth"] > 0.15
    assert crossed["heard"] > 0.02
