import pytest

from tests.plugins.companion.desk import Desk, signed_in_chromium
from tests.plugins.companion.site import Site


@pytest.fixture
def site():
    with Site().running() as running:
        yield running


@pytest.fixture
def other_site():
    with Site().running() as running:
        yield running


@pytest.fixture(scope="module")
def chromium(require, tmp_path_factory):
    """Cookies ignore ports, so its one sign-in holds for each test's own site."""
    require("chromium")
    with (
        Site().running() as site,
        signed_in_chromium(tmp_path_factory.mktemp("profile"), site) as context,
    ):
        yield context


@pytest.fixture
def unpaired(chromium, site, home):
    with Desk(chromium, site, home) as desk:
        desk.start()
        yield desk


@pytest.fixture
def desk(unpaired):
    unpaired.pair()
    return unpaired
