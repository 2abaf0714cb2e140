"""The connection to one device. aioesphomeapi needs asyncio, so all its work is on that thread."""

import asyncio
import math
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import trio
from aioesphomeapi import core, model
from aioesphomeapi.client import APIClient

from roomtone import AsyncioThread, RoomtoneError, open_asyncio_thread

USUAL_PORT = 6053
CONNECT_SECONDS = 15
KEEPALIVE_SECONDS = 5
"""The client gives a device up after four and a half of these."""

_Feature = model.VoiceAssistantFeature
_NEEDED = _Feature.API_AUDIO | _Feature.ANNOUNCE | _Feature.START_CONVERSATION


@dataclass(frozen=True)
class Started:
    """The device has opened its microphone."""

    wants_waking: bool
    """It has heard no wake word, and leaves that to us."""


class Aborted:
    """The device has closed its microphone unasked."""


class Finished:
    """The device has stopped playing, whether or not it reached the end."""


class Lost:
    pass


Message = Started | Aborted | Finished | Lost | bytes
"""Bytes are the microphone's samples."""


class Format(NamedTuple):
    rate: int = 48_000
    channels: int = 1


class Timer(NamedTuple):
    name: str
    total: int
    left: int
    running: bool


class Link:
    """What is sent goes out in order, and nobody waits for it."""

    def __init__(self, name: str, address: str, thread: AsyncioThread) -> None:
        self.name = name
        """HOST or HOST:PORT, as the settings give it."""
        self.address = address
        self.description = ""
        self.format = Format()
        self._inbox, self.messages = trio.open_memory_channel[Message](math.inf)
        self._thread = thread
        self._token = trio.lowlevel.current_trio_token()
        self._in_order = asyncio.Lock()
        self._client: APIClient
        self._player: model.MediaPlayerInfo | None = None
        self._has_timers = False

    def event(self, name: str, **data: str) -> None:
        kind = model.VoiceAssistantEventType[f"VOICE_ASSISTANT_{name}"]
        self._send(partial(self._client.send_voice_assistant_event, kind, data))

    def settle(self) -> None:
        """Let the device act on what was sent so far, before it reads any more.

        It closes its microphone on the next pass of its loop, unless an order has overtaken that.
        """
        self._send(self._client.device_info)

    def announce(self, url: str, text: str, *, then_listen: bool) -> None:
        async def request() -> None:
            # The answer comes as `Finished`, so this need not wait for it.
            await self._client.send_voice_assistant_announcement_await_response(
                url, 0, text, start_conversation=then_listen
            )

        self._send(request)

    def stop_playing(self) -> None:
        if player := self._player:
            command = partial(self._client.media_player_command, player.key, announcement=True)
            stop = model.MediaPlayerCommand.STOP
            self._send(partial(command, command=stop, device_id=player.device_id))

    def timer(self, change: str, place: int, timer: Timer) -> None:
        if self._has_timers:
            kind = model.VoiceAssistantTimerEventType[f"VOICE_ASSISTANT_TIMER_{change}"]
            send = self._client.send_voice_assistant_timer_event
            self._send(partial(send, kind, f"roomtone-{place}", *timer))

    async def connect(self, port: int, key: str | None) -> None:
        """On the asyncio thread."""
        self._client = client = APIClient(
            self.address,
            port,
            client_info="Roomtone",
            keepalive=KEEPALIVE_SECONDS,
            noise_psk=key,
            provide_time=False,
        )
        await client.connect(lambda _: self._deliver(Lost()), login=True, log_errors=False)
        self._adapt(await client.device_info(), (await client.list_entities_services())[0])
        self.description += ", encrypted" if key else ", not encrypted"

        async def start(_conversation: str, flags: int, _settings: object, _: object) -> int:
            streams = flags & model.VoiceAssistantCommandFlag.USE_WAKE_WORD
            await self._deliver(Started(wants_waking=bool(streams)))
            return 0  # No port of its own: the sound comes over this connection.

        async def stop(aborted: bool) -> None:
            if aborted:
                await self._deliver(Aborted())

        client.subscribe_voice_assistant(
            handle_start=start,
            handle_stop=stop,
            handle_audio=lambda samples, _second_channel: self._deliver(samples),
            handle_announcement_finished=lambda _: self._deliver(Finished()),
        )

    async def disconnect(self) -> None:
        """On the asyncio thread."""
        with suppress(AttributeError):  # It was cancelled before there was a client.
            await self._client.disconnect(force=True)

    def _adapt(self, device: model.DeviceInfo, entities: list[model.EntityInfo]) -> None:
        assert self._client.api_version
        features = device.voice_assistant_feature_flags_compat(self._client.api_version)
        if features & _NEEDED != _NEEDED:
            raise RoomtoneError(
                f"{self.name} has no voice assistant that can announce and ask. Install current "
                "ESPHome voice firmware on it, with a media player."
            )
        self._has_timers = bool(features & _Feature.TIMERS)
        self.description = f"{device.friendly_name or device.name} at {self.name}"
        players = [each for each in entities if isinstance(each, model.MediaPlayerInfo)]
        self._player = next(iter(players), None)
        offered = self._player.supported_formats if self._player else []
        announcing = model.MediaPlayerFormatPurpose.ANNOUNCEMENT
        if wanted := min(offered, key=lambda each: each.purpose != announcing, default=None):
            if wanted.format != "flac":
                raise RoomtoneError(
                    f"{self.name} plays {wanted.format}, and Roomtone sends FLAC. Set "
                    "`format: FLAC` in the announcement pipeline of its firmware."
                )
            self.format = Format(wanted.sample_rate or self.format.rate, wanted.num_channels or 1)

    async def _deliver(self, message: Message) -> None:
        # One pass later, so that the client has answered a start before anything follows it.
        asyncio.get_running_loop().call_soon(self._hand_over, message)

    def _hand_over(self, message: Message) -> None:
        with suppress(trio.RunFinishedError):
            self._token.run_sync_soon(self._inbox.send_nowait, message)

    def _send(self, call: Callable[[], Awaitable[object] | None]) -> None:
        async def in_order() -> None:
            async with self._in_order:
                with suppress(core.APIConnectionError):  # A broken connection comes as `Lost`.
                    if answer := call():
                        await answer

        self._thread.start(in_order())


@asynccontextmanager
async def open_link(name: str, key: str | None, table: str) -> AsyncIterator[Link]:
    """`name` is HOST or HOST:PORT. `table` is where the settings are, for the remedies."""
    address, port = await _resolve(name, table)
    with open_asyncio_thread() as thread:
        link = Link(name, address, thread)
        try:
            try:
                with trio.fail_after(CONNECT_SECONDS):
                    await thread.run(link.connect(port, key))
            except (core.APIConnectionError, trio.TooSlowError) as error:
                raise RoomtoneError(_explain(error, name, table)) from None
            yield link
        finally:
            with trio.move_on_after(1, shield=True):
                await thread.run(link.disconnect())


async def _resolve(name: str, table: str) -> tuple[str, int]:
    """By the system's resolver. Given a name, the client would ask the whole network by mDNS."""
    try:
        parts = urlsplit(f"//{name.strip()}")
        if parts.path or not parts.hostname:
            raise ValueError(name)
        port = parts.port or USUAL_PORT
        found = await trio.socket.getaddrinfo(parts.hostname, port, socket.AF_INET)
    except ValueError:
        raise RoomtoneError(f"{table}.satellite must be HOST or HOST:PORT, not {name!r}.") from None
    except OSError:
        raise RoomtoneError(
            f"No IPv4 address was found for {name}. Set {table}.satellite to the device's address."
        ) from None
    return str(found[0][4][0]), port


def _explain(error: Exception, name: str, table: str) -> str:
    match error:
        case core.RequiresEncryptionAPIError():
            return f"{name} needs its encryption key. Put it in a file, and set {table}.key_file."
        case core.InvalidEncryptionKeyAPIError():
            return f"The key in {table}.key_file is not the encryption key of {name}."
        case core.EncryptionPlaintextAPIError():
            return f"{name} has no encryption key. Give it one, or remove {table}.key_file."
        case core.InvalidAuthAPIError():
            return f"{name} wants a password. Give its firmware an encryption key instead."
    return f"The satellite at {name} does not answer. Check that it is on, and on this network."
