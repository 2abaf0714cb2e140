"""Around a call: signing in, and finding the browser."""

import pytest

from roomtone import RoomtoneError
from roomtone.testing import Assistant


@pytest.fixture
def fake_browser(tmp_path):
    program = tmp_path / "my browser"
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$0.arguments"\n')
    program.chmod(0o700)
    return program


@pytest.mark.real
def test_login_opens_only_its_own_private_profile(roomtone, fake_browser, home):
    ran = roomtone("meet", "login", f"--set=meet.browser={fake_browser}", env={"DISPLAY": "none"})
    assert "under your name" in ran.stdout
    given = fake_browser.with_suffix(".arguments").read_text().splitlines()
    assert f"--user-data-dir={home}/meet/profile" in given
    assert (home / "meet").stat().st_mode & 0o077 == 0


async def test_a_missing_browser_comes_with_its_remedy(attend):
    async with attend("meet.browser=no-such-browser") as outside:
        answer = await outside.api.post(
            "meet/join", json={"url": "http://localhost:9", "owner": "A"}
        )
        assert "meet.browser is no-such-browser" in answer.json()["detail"]
        assert (await outside.api.get("meet/calls")).json() == []


@pytest.mark.real
async def test_the_doctor_starts_the_browser_and_names_a_broken_selector(require, home):
    require("chromium")
    (check,) = Assistant(home).app.call_hook("register_checks")["meet"].values()
    (home / "meet.toml").write_text('tiles = "div[["')
    with pytest.raises(RoomtoneError, match="Not a CSS selector: tiles"):
        await check()
    assert not any((home / "meet").iterdir())
