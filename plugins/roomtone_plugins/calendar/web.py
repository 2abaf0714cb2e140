"""Requests to a calendar's server: their size, their redirects, and who is given the password."""

from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from ipaddress import ip_address

import httpx
import trio

from roomtone import RoomtoneError, is_loopback, read_key
from roomtone_plugins.calendar.documents import LARGEST
from roomtone_plugins.calendar.settings import PASSWORD_VARIABLE, Address

MOST_REDIRECTS = 5
PATIENCE_SECONDS = 20
REPORT_PATIENCE_SECONDS = 120
"""A server may have to read thousands of events first. No question waits this long."""
# Outlook refuses agents that do not begin as a browser's does.
_AGENT = "Mozilla/5.0 (compatible; Roomtone)"


@dataclass(frozen=True)
class Answer:
    status: int
    url: httpx.URL = field(repr=False)
    """Where it came from, after any redirects."""
    etag: str
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


class Server:
    """No message quotes more of its address than the host."""

    def __init__(self, address: Address, key_file: str) -> None:
        self.title = f"the calendar at {address.host}"
        self.address = address
        self._key_file = key_file
        self._client: httpx.AsyncClient | None = None

    def failure(self, words: str) -> RoomtoneError:
        return RoomtoneError(f"The calendar at {self.address.host} {words}")

    def refusal(self, status: int) -> RoomtoneError:
        if status in {401, 403} and self.address.user:
            return self.failure("refused the password. Check it, and the user name in its address.")
        if status == 401:
            return self.failure("wants a password. Put the user name in its address, before an @.")
        if status in {403, 404, 410}:
            return self.failure("does not know that address. Check calendar.sources.")
        return self.failure(f"answered HTTP {status}.")

    async def request(
        self, method: str, url: str, body: str = "", headers: Mapping[str, str] = {}
    ) -> Answer:
        """A change whose outcome is unknown raises `TimeoutError`."""
        try:
            home, there = httpx.URL(self.address.url), httpx.URL(url)
            for _ in range(MOST_REDIRECTS + 1):
                await self._check(home, there)
                auth = await self._auth() if _is_same_service(home, there) else None
                async with self._send(method, there, body, headers, auth) as response:
                    if not response.has_redirect_location:
                        etag = response.headers.get("etag", "")
                        return Answer(response.status_code, there, etag, await self._read(response))
                    there = there.join(response.headers["location"])
        except (httpx.ConnectError, httpx.ConnectTimeout, trio.socket.gaierror) as error:
            is_untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            words = "has a certificate that is not trusted" if is_untrusted else "cannot be reached"
            raise self.failure(f"{words}.") from None
        except httpx.InvalidURL:
            raise self.failure("has an address that is not valid.") from None
        except httpx.HTTPError:
            if method in {"PUT", "DELETE"}:
                raise TimeoutError from None
            raise self.failure("did not finish its answer.") from None
        raise self.failure("redirects without end.")

    @asynccontextmanager
    async def _send(
        self,
        method: str,
        url: httpx.URL,
        body: str,
        headers: Mapping[str, str],
        auth: tuple[str, str] | None,
    ) -> AsyncIterator[httpx.Response]:
        # Loading the certificates is too slow for the event loop.
        self._client = self._client or await trio.to_thread.run_sync(self._make_client)
        patience = REPORT_PATIENCE_SECONDS if method == "REPORT" else PATIENCE_SECONDS
        timeout = httpx.Timeout(patience, connect=5)
        async with self._client.stream(
            method, url, content=body.encode(), headers=headers, auth=auth, timeout=timeout
        ) as response:
            yield response

    def _make_client(self) -> httpx.AsyncClient:
        """It keeps no connection open, and so needs no closing."""
        return httpx.AsyncClient(
            headers={"User-Agent": _AGENT},
            limits=httpx.Limits(max_keepalive_connections=0),
            trust_env=not is_loopback(self.address.url),
        )

    async def _read(self, response: httpx.Response) -> bytes:
        body = bytearray()
        async with aclosing(response.aiter_bytes()) as chunks:  # type: ignore[type-var]
            async for chunk in chunks:
                body += chunk
                if len(body) > LARGEST:
                    raise self.failure(f"is over the limit of {LARGEST // 10**6} MB.")
        return bytes(body)

    async def _auth(self) -> tuple[str, str] | None:
        user, password = self.address.user, self.address.password
        if user and not password:
            password = await trio.to_thread.run_sync(read_key, PASSWORD_VARIABLE, self._key_file)
            if not password:
                raise self.failure(
                    f"needs a password. Set calendar.key_file, or the variable {PASSWORD_VARIABLE}."
                )
        return (user, password) if user else None

    async def _check(self, home: httpx.URL, there: httpx.URL) -> None:
        """A server may send us on, but not out of HTTPS, nor from the internet into the house."""
        if there.scheme not in {"https", home.scheme} or (
            there.host != home.host and await _is_private(there) and not await _is_private(home)
        ):
            raise self.failure("redirects to an address that is not safe to follow.")


def _is_same_service(home: httpx.URL, there: httpx.URL) -> bool:
    if home.scheme == "http" and there.scheme == "https" and not (home.port or there.port):
        return there.host == home.host
    # iCloud keeps each account on a numbered host.
    is_icloud = all(url.host.endswith(".icloud.com") for url in (home, there))
    return (there.scheme, there.port) == (home.scheme, home.port) and (
        there.host == home.host or is_icloud
    )


async def _is_private(url: httpx.URL) -> bool:
    found = await trio.socket.getaddrinfo(url.host, None)
    return not all(ip_address(each[4][0]).is_global for each in found)
