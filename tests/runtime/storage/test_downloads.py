import hashlib

import pytest
import trio

from roomtone import ModelRefusedError, ModelSource, RoomtoneError
from roomtone.storage.downloads import fetch
from roomtone.testing import HttpAnswer, serve_http
from tests.rigs.servers import refusing

SOURCE = ModelSource("owner/model", ["weights.bin"])
WEIGHTS = HttpAnswer(b"weights", headers={"etag": hashlib.sha256(b"weights").hexdigest()})


@pytest.fixture
def fetch_from(tmp_path, monkeypatch):
    async def run(hub, source=SOURCE):
        monkeypatch.setenv("HF_ENDPOINT", hub)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        return await fetch(source, tmp_path / "models", lambda event: None)

    return run


def leftovers(tmp_path):
    return [path for path in (tmp_path / "models").iterdir() if path.suffix != ".lock"]


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (HttpAnswer(b"wei", headers={"content-length": 7}), "cut short"),
        (HttpAnswer(b"weighed", headers=WEIGHTS.headers), "damaged"),
        (HttpAnswer(status=503), "HTTP 503"),
    ],
)
async def test_a_bad_download_leaves_nothing_and_can_be_tried_again(
    fetch_from, tmp_path, answer, complaint
):
    with serve_http(answer, WEIGHTS) as hub:
        with pytest.raises(RoomtoneError, match=complaint) as failure:
            await fetch_from(hub.url)
        assert not isinstance(failure.value, ModelRefusedError)
        assert not leftovers(tmp_path)
        assert (await fetch_from(hub.url) / "weights.bin").read_bytes() == b"weights"


async def test_no_network_is_explained_and_matters_only_the_first_time(fetch_from):
    with refusing() as nowhere, serve_http(WEIGHTS) as hub:
        with pytest.raises(RoomtoneError, match="first run needs the network"):
            await fetch_from(nowhere)
        assert await fetch_from(hub.url) == await fetch_from(nowhere)


async def test_a_full_disk_leaves_nothing_half_written(fetch_from, tmp_path, monkeypatch):
    open_file = trio.open_file
    monkeypatch.setattr(trio, "open_file", lambda path, mode: open_file("/dev/full", mode))
    with serve_http(WEIGHTS) as hub, pytest.raises(RoomtoneError, match="No space left"):
        await fetch_from(hub.url)
    assert not leftovers(tmp_path)


async def test_a_failed_conversion_is_not_cached(fetch_from, tmp_path):
    source = ModelSource("owner/model", ["weights.bin"], "shutil:copyfile")
    with serve_http(WEIGHTS) as hub, pytest.raises(RoomtoneError, match="Could not convert"):
        await fetch_from(hub.url, source)
    assert not leftovers(tmp_path)


async def test_two_at_once_download_once(fetch_from):
    with serve_http(WEIGHTS) as hub:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(fetch_from, hub.url)
            nursery.start_soon(fetch_from, hub.url)
    assert len(hub.asked) == 1
