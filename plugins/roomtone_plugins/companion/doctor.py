"""The check for `roomtone doctor`, which runs beside the listening assistant and not in it."""

import json

import trio
from websockets import Origin, WebSocketException
from websockets.trio.client import connect

from roomtone import RoomtoneError
from roomtone_plugins.companion.pairing import EXTENSION_ORIGIN, Pairing

ANSWER_SECONDS = 5


async def examine(pairing: Pairing) -> str:
    port = pairing.port
    try:
        (listener,) = await trio.open_tcp_listeners(port, host="127.0.0.1")
    except OSError as error:
        if await _is_relay(port):
            return f"paired, and the relay answers on port {port}"
        raise RoomtoneError(
            f"Port {port} cannot be used: {error.strerror}. Set companion.port, and pair again."
        ) from None
    await listener.aclose()
    return f"paired, and port {port} is free for the relay"


async def _is_relay(port: int) -> bool:
    """It leaves before proving anything, so a connected extension keeps its place."""
    try:
        with trio.fail_after(ANSWER_SECONDS):
            async with connect(
                f"ws://127.0.0.1:{port}/", origin=Origin(EXTENSION_ORIGIN), proxy=None
            ) as relay:
                return "challenge" in json.loads(await relay.recv())
    except (OSError, ValueError, WebSocketException, trio.TooSlowError):
        return False
