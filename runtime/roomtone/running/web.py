"""Talking to an HTTP service that the user has configured: its limits and its failures."""

import json
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any, Self

import httpx
import httpx_sse
import trio

from roomtone.errors import RoomtoneError, without_secrets
from roomtone.running.keys import keep_keys_in

RETRY_DELAYS = (0.4, 1.2)
LONGEST_RETRY_WAIT = 8
"""Someone is waiting for an answer, so a service that asks for longer has failed."""
LARGEST_ANSWER = 5_000_000
LARGEST_COMPLAINT = 64_000
_PASSING = {408, 409, 429}


class NoAnswerError(RoomtoneError):
    """A service cannot be reached, or stays silent."""

    remedy = "Start or restart it, and check its address."


class HttpStatusError(RoomtoneError):
    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        if status == 404:
            self.remedy = "Check its address, and the name of the model or voice."
        elif status in _PASSING or status >= 500:
            self.remedy = "The fault is the server's. Restart it if it is yours, or else wait."
        self.status = status
        self.body = body
        """For code to examine. It is not blanked, so never show it."""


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

        keep_keys_in("", [base_url, dict(headers)])
        async with await trio.to_thread.run_sync(make) as http:
            yield cls(title, http)

    @asynccontextmanager
    async def stream(self, method: str, path: str, **options: Any) -> AsyncIterator[httpx.Response]:
        """A successful response whose body is still to come. `options` are httpx's."""
        try:
            async with aclosing(await self._send(method, path, options)) as response:
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise NoAnswerError(f"{self.title} cannot be reached.") from error
        except httpx.TimeoutException as error:
            seconds = self._http.timeout.read
            raise NoAnswerError(f"{self.title} sent nothing for {seconds:g} seconds.") from error
        except (httpx_sse.SSEError, ValueError, RecursionError) as error:
            raise self.nonsense() from error
        except httpx.HTTPError as error:
            raise RoomtoneError(f"{self.title} broke off its answer.") from error

    async def json(self, method: str, path: str, **options: Any) -> Any:
        async with self.stream(method, path, **options) as response:
            return json.loads(await self._limited(response).aread())

    async def events(self, path: str, body: object) -> AsyncGenerator[Any]:
        """POST JSON, and yield the JSON of each server-sent event. `[DONE]` is yielded as None."""
        async with (
            self.stream("POST", path, json=body) as response,
            aclosing(httpx_sse.EventSource(self._limited(response)).aiter_sse()) as events,
        ):
            async for event in events:
                if event.data:
                    yield None if event.data.strip() == "[DONE]" else event.json()

    def nonsense(self) -> RoomtoneError:
        """For an answer that does not have the shape that it should."""
        return RoomtoneError(f"{self.title} gave an answer of the wrong kind.")

    def failure(self, error: object) -> RoomtoneError:
        """For an error that the service sent inside a successful response."""
        return RoomtoneError(f"{self.title} failed: {_complaint(error) or 'it gave no reason.'}")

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
            refusal = await self._refusal(response)
            passing = response.status_code in _PASSING or response.is_server_error
            if not passing or delay is None:
                raise refusal
            if (wait := _asked_wait(response.headers, delay)) > LONGEST_RETRY_WAIT:
                raise refusal
            await trio.sleep(wait)

    def _limited(self, response: httpx.Response) -> httpx.Response:
        too_long = f"{self.title} sent an answer over the limit of {LARGEST_ANSWER // 10**6} MB."
        kind = {"content-type": response.headers.get("content-type", "")}
        return httpx.Response(200, headers=kind, content=_Limited(response, too_long))

    async def _refusal(self, response: httpx.Response) -> HttpStatusError:
        body = b""
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                if len(body := body + chunk) > LARGEST_COMPLAINT:
                    break
        status, complaint = response.status_code, ""
        with suppress(ValueError, RecursionError):
            complaint = _complaint(json.loads(body))
        # Some services answer 401 when credit runs out. Others quote part of a wrong key.
        if status in {401, 403} and not re.search(r"(?i)quota|credit|billing", complaint):
            ending = ". Check its key."
        else:
            ending = f": {complaint or f'{response.reason_phrase}.'}"
        message = f"{self.title} answered HTTP {status}{ending}"
        return HttpStatusError(message, status, body.decode(errors="replace"))


class _Limited:
    """A body that stops at the limit. It is no generator, so nothing is left to be closed."""

    def __init__(self, response: httpx.Response, complaint: str) -> None:
        self._chunks = response.aiter_bytes()
        self._complaint = complaint
        self._size = 0

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> bytes:
        self._size += len(chunk := await anext(self._chunks))
        if self._size > LARGEST_ANSWER:
            raise RoomtoneError(self._complaint)
        return chunk


def _complaint(error: object) -> str:
    """The words in an error's JSON, wherever a service puts them."""
    match error:
        case str():
            return without_secrets(error)[:200]
        case [first, *_]:
            return _complaint(first)
        case dict():
            places = ("error", "message", "detail", "reason", "msg")
            return next(filter(None, (_complaint(error.get(place)) for place in places)), "")
    return ""


def _asked_wait(headers: httpx.Headers, otherwise: float) -> float:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return otherwise
