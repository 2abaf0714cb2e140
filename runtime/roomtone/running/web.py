"""Talking to an HTTP service that the user has configured: its key, its limits and its failures."""

import os
import sys
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import httpx
import httpx_sse
import trio

from roomtone.errors import RoomtoneError

RETRY_DELAYS = (0.4, 1.2)
LONGEST_RETRY_WAIT = 8
"""Someone is waiting for an answer, so a service that asks for longer has failed."""
_PASSING = {408, 409, 429}


def read_key(variable: str, file: str = "") -> str:
    """A secret from an owner-only file if one is named, and otherwise from the environment."""
    if file:
        path = Path(file).expanduser()
        if sys.platform != "win32" and path.stat().st_mode & 0o077:
            raise RoomtoneError(f"Other users can read {path}. Run: chmod 600 {path}")
        key = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    else:
        key = os.environ.get(variable, "").strip()
    if not key.isascii() or len(key.split()) > 1:
        raise RoomtoneError(f"The key in {file or variable} must be one word of plain characters.")
    return key


def is_loopback(url: str) -> bool:
    host = httpx.URL(url).host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class WebService:
    """Every failure is a `RoomtoneError` that names the service and never quotes its key."""

    def __init__(self, title: str, http: httpx.AsyncClient) -> None:
        self.title = f"{title} at {http.base_url.netloc.decode()}"
        self._http = http

    @classmethod
    @asynccontextmanager
    async def open(
        cls, title: str, base_url: str, headers: Mapping[str, str] = {}, patience: float = 60
    ) -> AsyncIterator["WebService"]:
        """`patience` is how many seconds it may stay silent."""

        def make() -> httpx.AsyncClient:  # Loading the certificates is too slow for the event loop.
            return httpx.AsyncClient(
                base_url=base_url,
                headers=headers,
                timeout=httpx.Timeout(patience, connect=min(patience, 5)),
                trust_env=not is_loopback(base_url),
            )

        async with await trio.to_thread.run_sync(make) as http:
            yield cls(title, http)

    @asynccontextmanager
    async def stream(self, method: str, path: str, **options: Any) -> AsyncIterator[httpx.Response]:
        """A successful response whose body is still to come. `options` are httpx's."""
        try:
            async with aclosing(await self._send(method, path, options)) as response:
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise RoomtoneError(f"{self.title} cannot be reached.") from error
        except (httpx_sse.SSEError, ValueError) as error:
            raise RoomtoneError(f"{self.title} gave an answer of the wrong kind.") from error
        except httpx.HTTPError as error:
            raise RoomtoneError(f"{self.title} broke off its answer.") from error

    async def json(self, method: str, path: str, **options: Any) -> Any:
        async with self.stream(method, path, **options) as response:
            await response.aread()
            return response.json()

    async def events(self, path: str, body: object) -> AsyncGenerator[Any]:
        """POST JSON, and yield the JSON of each server-sent event. `[DONE]` is yielded as None."""
        async with (
            self.stream("POST", path, json=body) as response,
            aclosing(httpx_sse.EventSource(response).aiter_sse()) as events,
        ):
            async for event in events:
                if event.data:
                    yield None if event.data.strip() == "[DONE]" else event.json()

    def failure(self, error: object) -> RoomtoneError:
        """For an error that the service sent inside a successful response."""
        return RoomtoneError(f"{self.title} failed: {_complaint(error)}")

    async def _send(self, method: str, path: str, options: dict[str, Any]) -> httpx.Response:
        delays = iter(RETRY_DELAYS)
        while True:
            delay = next(delays, None)
            try:
                request = self._http.build_request(method, path, **options)
                response = await self._http.send(request, stream=True)
            except httpx.RemoteProtocolError:  # It closed a connection that it had kept alive.
                if delay is None:
                    raise
                continue
            if response.is_success:
                return response
            await response.aread()
            passing = response.status_code in _PASSING or response.is_server_error
            if not passing or delay is None:
                raise self._refusal(response)
            if (wait := _asked_wait(response.headers, delay)) > LONGEST_RETRY_WAIT:
                raise self._refusal(response)
            await trio.sleep(wait)

    def _refusal(self, response: httpx.Response) -> RoomtoneError:
        status = f"{self.title} answered HTTP {response.status_code}"
        if response.status_code in {401, 403}:  # Its message may quote the key.
            return RoomtoneError(f"{status}. Check its key.")
        with suppress(ValueError, AttributeError):
            body = response.json()
            if error := body.get("error") or body.get("detail"):
                return RoomtoneError(f"{status}: {_complaint(error)}")
        return RoomtoneError(f"{status}: {response.reason_phrase}.")


def _complaint(error: object) -> str:
    return str(error.get("message", error) if isinstance(error, dict) else error)[:200]


def _asked_wait(headers: httpx.Headers, otherwise: float) -> float:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return otherwise
