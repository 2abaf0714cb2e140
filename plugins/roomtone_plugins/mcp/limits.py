"""Stops reading a server's message at a few megabytes, where the SDK would hold any amount.

The SDK reads a program's output itself, and the only way in is the encoding that it is given.
"""

import codecs
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from encodings import utf_8
from typing import TYPE_CHECKING

import httpx2

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LARGEST = 5_000_000
TOO_LARGE = "The server sent a message over the limit of 5 MB."
ENCODING = "roomtone_limited_utf_8"


@dataclass
class Limit:
    passed: bool = False


_limit = ContextVar[Limit]("limit")


@contextmanager
def applied() -> Iterator[Limit]:
    """To the output of the program that is started in this block."""
    token = _limit.set(limit := Limit())
    try:
        yield limit
    finally:
        _limit.reset(token)


class _Lines(utf_8.IncrementalDecoder):
    _length = 0

    def decode(self, input: "ReadableBuffer", final: bool = False) -> str:
        text = super().decode(input, final)
        _, ended, rest = text.rpartition("\n")
        self._length = len(rest) + (0 if ended else self._length)
        if self._length > LARGEST:
            _limit.get().passed = True
            raise ConnectionError(TOO_LARGE)
        return text


_CODEC = codecs.CodecInfo(
    codecs.utf_8_encode, utf_8.decode, incrementaldecoder=_Lines, name=ENCODING
)
codecs.register({ENCODING: _CODEC}.get)


def apply_to(response: httpx2.Response, limit: Limit) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    is_events = response.headers.get("content-type", "").startswith("text/event-stream")
    response.stream = _Body(response.stream, is_events, limit)


class _Body(httpx2.AsyncByteStream):
    def __init__(self, body: httpx2.AsyncByteStream, is_events: bool, limit: Limit) -> None:
        self._body, self._is_events, self._limit = body, is_events, limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._body:
            ends_event = self._is_events and (b"\n\n" in chunk or b"\n\r\n" in chunk)
            if (size := len(chunk) + (0 if ends_event else size)) > LARGEST:
                self._limit.passed = True
                raise httpx2.StreamError(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self._body.aclose()
