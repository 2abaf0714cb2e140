"""`Controls` for an assistant that is running in another process."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

import httpx

from roomtone.errors import ConflictError, MisuseError, NotFoundError, RoomtoneError
from roomtone.state.cards import Card
from roomtone.state.status import RoomStatus, Status
from roomtone.storage.instance import Address

Record = dict[str, Any]

_REFUSALS = {404: NotFoundError, 409: ConflictError, 413: MisuseError, 422: MisuseError}
_PROMPT = httpx.Timeout(5)
PATIENT = httpx.Timeout(5, read=None)


class Client:
    def __init__(self, http: httpx.AsyncClient) -> None:
        self._http = http

    async def status(self) -> Status:
        fields = await self.request("GET", "status")
        for key, card in fields["cards"].items():
            fields["cards"][key] = Card(**card | {"choices": tuple(card["choices"])})
        fields["rooms"] = {name: RoomStatus(**room) for name, room in fields["rooms"].items()}
        return Status(**fields)

    @asynccontextmanager
    async def events(self) -> AsyncIterator[AsyncIterator[Record]]:
        async with self._stream("GET", "events") as records:
            yield records

    @asynccontextmanager
    async def ask(self, text: str, conversation: str) -> AsyncIterator[AsyncIterator[Record]]:
        """The events of one typed turn."""
        async with self._stream(
            "POST", "ask", {"text": text, "conversation": conversation}
        ) as records:
            yield records

    async def tell(self, text: str) -> str:
        return str((await self.request("POST", "tell", {"text": text}, PATIENT))["answer"])

    async def stop(self, by: str) -> None:
        await self.request("POST", "stop", {"by": by})

    async def confirm(self, confirmation: str, yes: bool) -> str:
        body = {"id": confirmation, "yes": yes}
        return str((await self.request("POST", "confirm", body, PATIENT))["answer"])

    async def choose(self, card: str, choice: str) -> None:
        await self.request("POST", "choose", {"id": card, "choice": choice})

    async def summon(self) -> None:
        await self.request("POST", "summon")

    async def mute(self, muted: bool, room: str = "") -> None:
        await self.request("POST", "mute" if muted else "unmute", {"room": room})

    async def request(
        self, method: str, route: str, body: object = None, patience: httpx.Timeout = _PROMPT
    ) -> Any:
        response = await self._http.request(method, route, json=body, timeout=patience)
        await _check(response)
        return response.json() if response.content else None

    @asynccontextmanager
    async def _stream(
        self, method: str, route: str, body: object = None
    ) -> AsyncIterator[AsyncIterator[Record]]:
        async with self._http.stream(method, route, json=body, timeout=PATIENT) as response:
            await _check(response)

            async def records() -> AsyncGenerator[Record]:
                async for line in response.aiter_lines():
                    yield json.loads(line)

            async with aclosing(records()) as stream:
                yield stream


async def _check(response: httpx.Response) -> None:
    if response.is_error:
        await response.aread()
        kind = _REFUSALS.get(response.status_code, RoomtoneError)
        is_json = response.headers.get("content-type") == "application/json"
        raise kind(response.json()["detail"] if is_json else f"The API failed: {response.text}")


@asynccontextmanager
async def connect(address: Address) -> AsyncIterator[Client]:
    async with httpx.AsyncClient(
        base_url=f"http://127.0.0.1:{address.port}/api/",
        headers={"Authorization": f"Bearer {address.token}"},
        trust_env=False,  # The token must never go to a proxy.
        verify=False,  # There is no TLS here, and loading certificates would delay `stop`.
    ) as http:
        try:
            yield Client(http)
        except* httpx.TransportError as error:
            raise RoomtoneError("The running assistant has stopped answering.") from error
