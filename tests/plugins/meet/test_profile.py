"""What real Chromium keeps of a call."""

import shutil

import pytest

from roomtone.testing import serve_http
from roomtone.testing.http import HttpAnswer
from roomtone_plugins.meet.browser import open_tab
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.landmarks import Landmarks


@pytest.mark.real
@pytest.mark.trio
async def test_the_browser_keeps_its_sign_in_and_no_link(require, tmp_path):
    require("chromium")
    chrome = Chrome(shutil.which("chromium"), tmp_path / "profile")
    headers = {"content-type": "text/html", "set-cookie": "who=ada; Max-Age=999; Path=/"}
    page = b"<title>Call</title><script>localStorage.last = location.href</script>"
    with serve_http(HttpAnswer(page, headers=headers)) as site:
        for code in ("abc-defg-hij", "abc-defg-xyz"):
            async with open_tab(chrome, Landmarks.load(tmp_path), {}, offline=True) as tab:
                await tab.go(f"{site.url}/{code}")
    assert [r.headers["cookie"] for r in site.asked if "abc-" in r.path] == [None, "who=ada"]
    files = [file for file in chrome.profile.rglob("*") if file.is_file()]
    links = ["abc-defg".encode(encoding) for encoding in ("ascii", "utf-16-le")]
    assert not [file for file in files if any(link in file.read_bytes() for link in links)]
