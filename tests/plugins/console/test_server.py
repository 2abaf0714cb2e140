"""The guard, the WebSockets and the static pages, over a real socket."""

import json
import socket

import httpx
import pytest
import trio
from fastapi import APIRouter, WebSocket
from trio_websocket import ConnectionClosed, ConnectionRejected, open_websocket_url

from roomtone import Card, Host, events
from roomtone.api import server
from roomtone.state.bus import BACKLOG
from roomtone.testing import Assistant, plugin


def echo_routes():
    router = APIRouter()

    @router.websocket("/echo")
    async def echo(socket: WebSocket):
        await socket.accept()
        await socket.send_text(await socket.receive_text())
        await socket.receive()

    return router


@pytest.fixture
async def served(home):
    assistant = Assistant(home, echoing=plugin(register_routes=echo_routes))
    async with assistant.running(), assistant.serving() as (assistant.url, assistant.token):
        yield assistant


def connect(served, route, token=None, **headers):
    return open_websocket_url(
        served.url.replace("http", "ws") + route,
        subprotocols=["roomtone", f"bearer.{served.token if token is None else token}"],
        extra_headers=[(name.encode(), value.encode()) for name, value in headers.items()],
    )


async def next_where(socket, condition):
    while not condition(record := json.loads(await socket.get_message())):
        pass
    return record


async def get(served, path, **headers):
    async with httpx.AsyncClient(trust_env=False, verify=False) as client:
        return await client.get(served.url + path, headers=headers)


async def test_no_websocket_opens_for_a_stranger(served):
    attempts = [("", {}, 401), ("wrong", {}, 401), (None, {"Origin": "http://127.0.0.1:1"}, 403)]
    for route in ("/api/events", "/api/status", "/api/echo"):
        for token, headers, status in attempts:
            with pytest.raises(ConnectionRejected) as refusal:
                async with connect(served, route, token, **headers):
                    pass
            assert refusal.value.status_code == status
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade |= {"Sec-WebSocket-Key": "a" * 22 + "==", "Authorization": f"Bearer {served.token}"}
    assert (await get(served, "/api/events", Host="rebound.example", **upgrade)).status_code == 403


async def test_a_plugins_websocket_works_and_the_token_is_not_sent_back(served):
    async with connect(served, "/api/echo", Origin=served.url) as socket:
        await socket.send_message("hello")
        assert (await socket.get_message(), socket.subprotocol) == ("hello", "roomtone")


async def test_events_and_changes_of_status_arrive(served):
    async with connect(served, "/api/events") as stream, connect(served, "/api/status") as status:
        assert not (await next_where(status, bool))["muted"]
        await served.controls.mute(True)
        await next_where(status, lambda record: record["muted"])
        await next_where(stream, lambda record: record.get("state") == "muted")


async def test_a_client_that_missed_events_is_told_to_catch_up(served):
    async with connect(served, "/api/events") as stream:
        for _ in range(BACKLOG + 10):
            served.app.bus.emit(events.Notice("flood"))
        with pytest.raises(ConnectionClosed) as closed:
            await next_where(stream, lambda record: False)
    assert closed.value.reason.code == 1013


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="only Linux can drop one")
async def test_a_client_that_never_reads_holds_up_neither_a_turn_nor_the_exit(
    home, monkeypatch, nursery
):
    async def give_up_on(client):
        await trio.sleep(60)
        client.close()  # Or the failure would be a hang.
        raise AssertionError("The server is still waiting for its client.")

    monkeypatch.setattr(server, "STALLED_MS", 300)
    assistant = Assistant(home)
    with trio.socket.socket() as stalled:
        nursery.start_soon(give_up_on, stalled)
        async with assistant.running(), assistant.serving() as (url, token):
            host = url.removeprefix("http://")
            await stalled.connect(("127.0.0.1", assistant.app.port))
            request = f"GET /api/events HTTP/1.1\nHost: {host}\nAuthorization: Bearer {token}\n\n"
            await stalled.send(request.encode())
            await stalled.recv(1)
            for _ in range(40):
                assistant.app.bus.emit(events.Reply("flood", 0, "x" * (1 << 19)))
                await trio.sleep(0.002)
            assert (await assistant.typed.ask("what time is it")).startswith("It's")


async def test_only_static_pages_need_no_token(served):
    page = await get(served, "/console/")
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert (await get(served, "/console/", Host="rebound.example")).status_code == 403
    assert (await get(served, "/console/%2e%2e/plugin.py")).status_code == 404
    for path in ("/api/console/transcript", "/api/openapi.json", "/%61pi/status"):
        assert (await get(served, path)).status_code == 401


async def test_a_body_that_cannot_be_used_gets_one_line_and_no_500(assistant):
    headers = {"Content-Type": "application/json"}
    texts = [b'{"text": %s}' % text for text in (rb'"\ud800"', b"NaN", b"1e999")]
    for body in [*texts, b"[" * 9999, b"\xff", b""]:
        response = await assistant.api.post("tell", content=body, headers=headers)
        assert response.status_code in {400, 422}, body
        assert isinstance(response.json()["detail"], str)


async def test_a_card_that_was_answered_elsewhere_is_a_conflict(assistant):
    with Host(assistant.app, "test").show(Card("invite", "Join?", choices=("Yes", "No"))):
        (card,) = assistant.status.cards
        for choice, status in [("Perhaps", 422), ("Yes", 200), ("No", 409)]:
            response = await assistant.api.post("choose", json={"id": card, "choice": choice})
            assert response.status_code == status


async def test_pages_cannot_take_the_apis_place(start):
    async with start(greedy=plugin(register_pages=lambda: {"/api/open": None})) as assistant:
        plugins = {found["name"]: found for found in (await assistant.api.get("plugins")).json()}
    assert (plugins["greedy"]["state"], plugins["console"]["state"]) == ("failed", "ok")
