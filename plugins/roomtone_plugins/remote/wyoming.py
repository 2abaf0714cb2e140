"""Wyoming speech servers. Its own library is tied to asyncio, and the framing is only this."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Any, Literal
from urllib.parse import urlsplit

import trio
from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError, field_validator

from roomtone import (
    SAMPLE_RATE,
    Audio,
    Host,
    Providers,
    Recogniser,
    RoomtoneError,
    Settings,
    Transcript,
    Voice,
    hookimpl,
)

PATIENCE_SECONDS = 8
LARGEST_EVENT = 16 << 20
CHUNK_BYTES = 2 * SAMPLE_RATE


class WyomingSettings(Settings):
    stt: str = "127.0.0.1:10300"
    """The speech-to-text server's host and port."""
    tts: str = "127.0.0.1:10200"
    """The text-to-speech server's host and port."""
    voice: str = ""
    """The server's name for the voice. Empty means its default."""

    @field_validator("stt", "tts")
    @classmethod
    def _host_and_port(cls, address: str) -> str:
        address = address.lower().removeprefix("tcp://").rstrip("/")
        if not ((parts := urlsplit(f"//{address}")).hostname and parts.port):
            raise ValueError("it must be HOST:PORT")
        return address


class _Header(BaseModel):
    type: str
    data: dict[str, Any] | None = None
    data_length: NonNegativeInt | None = None
    payload_length: NonNegativeInt | None = None


class _Transcript(BaseModel):
    text: str


class _AudioFormat(BaseModel):
    rate: int = Field(ge=4_000, le=384_000)
    width: Literal[2]
    channels: int = Field(ge=1)


_DATA = TypeAdapter(dict[str, Any])


class _Peer:
    def __init__(self, stream: trio.SocketStream) -> None:
        self._stream = stream
        self._unread = bytearray()

    async def send(self, kind: str, payload: bytes = b"", **data: object) -> None:
        header = {"type": kind, "data": data, "payload_length": len(payload)}
        with trio.fail_after(PATIENCE_SECONDS):
            await self._stream.send_all(json.dumps(header).encode() + b"\n" + payload)

    async def receive(self) -> tuple[str, dict[str, Any], bytes]:
        with trio.fail_after(PATIENCE_SECONDS):
            while b"\n" not in self._unread:
                await self._read_more()
            header = _Header.model_validate_json(await self._take(self._unread.index(b"\n") + 1))
            more = _DATA.validate_json(await self._take(header.data_length or 0) or b"{}")
            payload = await self._take(header.payload_length or 0)
        data = (header.data or {}) | more
        if header.type == "error":
            raise ValueError(data.get("text"))
        return header.type, data, payload

    async def _take(self, length: int) -> bytes:
        while len(self._unread) < length:
            await self._read_more()
        taken = bytes(self._unread[:length])
        del self._unread[:length]
        return taken

    async def _read_more(self) -> None:
        if len(self._unread) > LARGEST_EVENT:
            raise ValueError("it sent too much")
        if not (data := await self._stream.receive_some()):
            raise ValueError("it hung up")
        self._unread += data


@asynccontextmanager
async def _connect(address: str) -> AsyncIterator[_Peer]:
    parts = urlsplit(f"//{address}")
    server = f"The Wyoming server at {address}"
    try:
        with trio.fail_after(PATIENCE_SECONDS):
            stream = await trio.open_tcp_stream(str(parts.hostname), parts.port or 0)
        async with stream:
            yield _Peer(stream)
    except (OSError, trio.TooSlowError, trio.BrokenResourceError) as error:
        raise RoomtoneError(f"{server} does not answer.") from error
    except ValidationError as error:
        part = next(iter(error.errors()[0]["loc"]), "format")
        raise RoomtoneError(f"{server} sent an answer whose {part} cannot be used.") from error
    except ValueError as error:
        raise RoomtoneError(f"{server} failed: {error}.") from error


class Wyoming:
    def __init__(self, settings: WyomingSettings) -> None:
        self._settings = settings

    async def transcribe(self, audio: Audio, name: str | None) -> Transcript:
        shape = {"rate": SAMPLE_RATE, "width": 2, "channels": 1}
        samples = audio.resampled(SAMPLE_RATE).to_pcm16()
        async with _connect(self._settings.stt) as server:
            await server.send("transcribe", language="en")
            await server.send("audio-start", b"", **shape)
            for start in range(0, len(samples), CHUNK_BYTES):
                await server.send("audio-chunk", samples[start : start + CHUNK_BYTES], **shape)
            await server.send("audio-stop")
            while True:
                kind, data, _ = await server.receive()
                if kind == "transcript":
                    return Transcript(_Transcript.model_validate(data).text)

    async def synthesise(self, text: str, character: int = 0) -> AsyncGenerator[Audio]:
        voice = {"voice": {"name": self._settings.voice}} if self._settings.voice else {}
        async with _connect(self._settings.tts) as server:
            await server.send("synthesize", b"", text=text, **voice)
            while True:
                kind, data, payload = await server.receive()
                if kind == "audio-stop":
                    return
                if kind == "audio-chunk":
                    form = _AudioFormat.model_validate(data)
                    yield Audio.from_pcm16(payload, form.rate, form.channels)


@hookimpl
def register_settings() -> type[Settings]:
    return WyomingSettings


@hookimpl
def register_remote_voice(host: Host) -> Providers[Voice]:
    return {"wyoming": lambda: nullcontext(Wyoming(host.settings(WyomingSettings)))}


@hookimpl
def register_remote_recogniser(host: Host) -> Providers[Recogniser]:
    return {"wyoming": lambda: nullcontext(Wyoming(host.settings(WyomingSettings)))}
