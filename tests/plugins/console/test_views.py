"""The routes behind the markdown preview and the code explorer."""

import httpx
import pytest
from fastapi import FastAPI

from roomtone_plugins.meetings.web.routes import router


@pytest.fixture
def api():
    app = FastAPI()
    app.include_router(router())
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://roomtone/")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("path", ["a.py", "a.unheard-of"])
async def test_highlighting_shifts_no_line_from_under_its_annotation(api, path, ending):
    lines = ["", 'text = """one', "", 'two"""', "\t# <end>"]
    body = {"path": path, "text": "\ufeff" + ending.join(lines)}
    highlighted = (await api.post("views/highlight", json=body)).json()
    assert ["".join(text for _, text in pieces) for pieces in highlighted] == lines


@pytest.mark.parametrize(
    "text", ["<script>alert(1)</script>", "![a](https://example.com/a.png)", "*" * 4000 + "a"]
)
async def test_markdown_yields_no_element_that_runs_or_fetches(api, text):
    marks = (await api.post("views/markdown", json={"text": text})).json()
    assert {mark["tag"] for mark in marks} == {"p", ""}
    assert sum(mark["nesting"] for mark in marks) == 0
