"""The routes under /api/meet. docs/meet.md describes them."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path, Query

from roomtone import ConflictError, Host
from roomtone_plugins.meet.chrome import Chrome
from roomtone_plugins.meet.manager import CallManager
from roomtone_plugins.meet.markdown import as_markdown
from roomtone_plugins.meet.records import Record

USUALLY_LISTED = 50

Name = Annotated[str, Body(embed=True, max_length=100)]
CallId = Annotated[int, Path(ge=1, lt=2**53)]


def router(host: Host) -> APIRouter:
    routes, manager = APIRouter(prefix="/meet"), host.shared(CallManager)

    @routes.get("")
    async def present() -> dict[str, Any]:
        return {"owner": await manager.records.owner(), "call": await manager.present()}

    @routes.get("/browser", include_in_schema=False)
    async def browser() -> Chrome:
        """For `meet login`, which opens it on the screen that the command has."""
        return Chrome.find(host)

    @routes.post("/join")
    async def join(
        url: Annotated[str, Body(max_length=2000)],
        owner: Annotated[str | None, Body(max_length=100)] = None,
        room: Annotated[str, Body(max_length=100)] = "",
        show: Annotated[bool, Body()] = False,
        replace: Annotated[bool, Body()] = False,
    ) -> Record:
        return await manager.join(url, owner, room=room, show=show, replace=replace)

    @routes.post("/leave")
    async def leave() -> Record:
        if record := await manager.leave():
            return record
        raise ConflictError("It is not in a call.")

    @routes.post("/login", status_code=204)
    async def login() -> None:
        await manager.sign_in()

    @routes.post("/owner")
    async def set_owner(name: Name) -> Record:
        return await manager.set_owner(name)

    @routes.post("/revoke")
    async def revoke(name: Name) -> Record:
        return manager.revoke(name)

    @routes.get("/calls")
    async def calls(
        limit: Annotated[int, Query(ge=1, lt=2**53)] = USUALLY_LISTED,
    ) -> list[Record]:
        return await manager.newest(limit)

    @routes.get("/calls/{call}")
    async def details(call: CallId) -> dict[str, Any]:
        return {**asdict(await manager.get(call)), "lines": await manager.records.lines(call)}

    @routes.get("/calls/{call}/markdown")
    async def markdown(call: CallId) -> dict[str, str]:
        return {"markdown": as_markdown(await manager.get(call), await manager.records.lines(call))}

    @routes.post("/calls/{call}/summary")
    async def summary(call: CallId) -> Record:
        return await manager.summarise(call)

    @routes.delete("/calls/{call}")
    async def delete(call: CallId) -> dict[str, int]:
        await manager.delete(call)
        return {"deleted": call}

    return routes
