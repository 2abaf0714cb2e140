"""The relay on a real port, with no browser."""

import base64
import hashlib
import json
import logging
import socket
from contextlib import asynccontextmanager
from functools import partial

import pytest
import trio
from websockets import InvalidStatus
from websockets.trio.client import connect

from roomtone import RoomtoneError
from roomtone.testing import Assistant
from roomtone_plugins.companion import relay_service
from roomtone_plugins.companion.doctor import examine
from roomtone_plugins.companion.pairing import (
    EXTENSION_FOLDER,
    EXTENSION_ID,
    EXTENSION_ORIGIN,
    Pairing,
)
from tests.plugins.companion.desk import free_port


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
async def assistant(home, port):
    async with Assistant(home, f"companion.port={port}").running() as running:
        yield running


async def post(assistant, route):
    return (await assistant.api.post(f"companion/{route}")).json()


async def status(assistant):
    return (await assistant.api.get("companion")).json()


def dial(port, origin=EXTENSION_ORIGIN):
    return connect(f"ws://127.0.0.1:{port}/", origin=origin, proxy=None)


@asynccontextmanager
async def extension(code, protocol=1):
    port, secret = code.split("-")
    async with dial(port) as relay:
        challenge = json.loads(await relay.recv())["challenge"]
        proof = Pairing(int(port), secret).proof("extension", challenge)
        await relay.send(json.dumps({"protocol": protocol, "proof": proof, "challenge": "c"}))
        yield relay


async def reason_for_closing(relay):
    await relay.wait_closed()
    return relay.close_reason


def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def test_the_id_is_the_one_that_chrome_derives_from_the_manifest():
    key = json.loads((EXTENSION_FOLDER / "manifest.json").read_text())["key"]
    digits = hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    assert "".join(chr(ord("a") + int(digit, 16)) for digit in digits) == EXTENSION_ID


async def test_it_listens_only_while_paired_and_a_stop_frees_the_port_at_once(assistant, port):
    assert ((await status(assistant))["relay"], is_free(port)) == ("off", True)
    await assistant.typed.ask("Tell me about the history of browsers.")
    assert not {"read_page", "run_flow", "browser_open"} & set(assistant.model.offers[-1])
    for _ in range(2):
        paired = await post(assistant, "pair")
        assert (paired["status"]["relay"], is_free(port)) == ("running", False)
        assert (await post(assistant, "pair"))["code"] == paired["code"]
        async with extension(paired["code"]) as relay:
            await relay.recv()
            assert ((await post(assistant, "unpair"))["relay"], is_free(port)) == ("off", True)
            assert await reason_for_closing(relay) == "unpaired"


async def test_a_failed_bind_is_not_running_and_is_tried_again(assistant, port, monkeypatch):
    monkeypatch.setattr(relay_service, "RETRY_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", port)):
        state = (await post(assistant, "pair"))["status"]
        assert state["relay"] == "failed"
        assert f"Port {port} cannot be used" in assistant.status.problems["browser relay"]
    await assistant.until(lambda: not assistant.status.problems)
    assert (await status(assistant))["relay"] == "running"


async def test_a_dead_listener_is_not_running(assistant, port, monkeypatch):
    dying = trio.Event()

    async def accept(listener):
        await dying.wait()
        raise trio.ClosedResourceError

    monkeypatch.setattr(trio.SocketListener, "accept", accept)
    assert (await post(assistant, "pair"))["status"]["relay"] == "running"
    dying.set()
    await assistant.until(lambda: assistant.status.problems)
    assert ((await status(assistant))["relay"], is_free(port)) == ("failed", True)
    await post(assistant, "unpair")
    assert not assistant.status.problems


async def test_only_the_exact_origin_gets_in(assistant, port):
    await post(assistant, "pair")
    for origin in (None, "null", f"{EXTENSION_ORIGIN}x", f"chrome-extension://{'a' * 32}"):
        with pytest.raises(InvalidStatus) as refused:
            async with dial(port, origin):
                pass
        assert refused.value.response.body == b"wrong_origin\n"
    assert len(assistant.named("companion_refused")) == 1


async def test_each_dismissal_is_named_and_the_secret_is_in_no_log(assistant, home, caplog):
    caplog.set_level(logging.DEBUG)
    code = (await post(assistant, "pair"))["code"]
    async with extension(code, protocol=2) as relay:
        assert await reason_for_closing(relay) == "protocol_mismatch"
    async with extension(code) as first:
        await first.recv()
        async with extension(code) as second:
            assert await reason_for_closing(first) == "replaced"
            rotated = await post(assistant, "rotate")
            assert await reason_for_closing(second) == "secret_rotated"
    async with extension(code) as relay:
        assert await reason_for_closing(relay) == "wrong_secret"

    assert (home / "companion" / "secret").stat().st_mode & 0o777 == 0o600
    seen = f"{caplog.text} {assistant.events} {await status(assistant)}"
    assert not any(each.split("-")[1] in seen for each in (code, rotated["code"]))


async def test_a_garbled_message_costs_only_its_connection(assistant):
    code = (await post(assistant, "pair"))["code"]
    async with extension(code) as relay:
        await relay.send('{"type": "tabs", "tabs": 7}')
        await reason_for_closing(relay)
    state = await status(assistant)
    assert (state["relay"], state["connected"]) == ("running", False)


@pytest.mark.parametrize(
    ("text", "mode", "remedy"), [("", 0o600, "Change the code"), ("0" * 64, 0o644, "chmod 600")]
)
async def test_an_empty_or_exposed_secret_lets_nobody_in(home, port, text, mode, remedy):
    (file := home / "companion" / "secret").parent.mkdir()
    file.write_text(text)
    file.chmod(mode)
    async with Assistant(home, f"companion.port={port}").running() as assistant:
        await assistant.until(lambda: assistant.status.problems)
        assert remedy in (await status(assistant))["problem"]
        assert is_free(port)
        assert (await post(assistant, "rotate"))["status"]["relay"] == "running"


async def test_the_doctor_tells_the_relay_from_another_program(assistant, port):
    pairing = Pairing(port, "0" * 64)
    assert "is free" in await examine(pairing)

    async def hang_up(stream):
        await stream.send_all(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")

    async with trio.open_nursery() as nursery:
        await nursery.start(partial(trio.serve_tcp, hang_up, port, host="127.0.0.1"))
        with pytest.raises(RoomtoneError, match=r"Set companion\.port"):
            await examine(pairing)
        nursery.cancel_scope.cancel()
    await post(assistant, "pair")
    assert "relay answers" in await examine(pairing)


@pytest.mark.real
def test_the_code_is_not_blanked_when_no_assistant_is_listening(roomtone, tmp_path):
    printed = roomtone("companion", "pair").stdout
    assert f"7667-{(tmp_path / 'home/companion/secret').read_text()}" in printed
