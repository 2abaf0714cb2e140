import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.real

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def today():
    """From a new process, so that what other tests have imported makes no difference."""
    listing = subprocess.check_output([sys.executable, HERE / "offered.py"], text=True)
    return set(listing.splitlines())


@pytest.fixture(scope="module")
def promised():
    return set((HERE / "offered.txt").read_text().splitlines())


def test_nothing_that_was_offered_is_gone_or_changed(today, promised):
    assert sorted(promised - today) == []


def test_nothing_is_offered_by_accident(today, promised):
    remedy = "If it is meant: python tests/contract/offered.py > tests/contract/offered.txt"
    assert sorted(today - promised) == [], remedy
