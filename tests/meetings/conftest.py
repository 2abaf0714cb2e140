import pytest

from tests.meetings.site import Site


@pytest.fixture
def site(assistant, tmp_path):
    return Site(assistant, tmp_path / "work")
