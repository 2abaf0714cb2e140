"""The routes under /api/companion."""

from dataclasses import dataclass

from fastapi import APIRouter

from roomtone import NotFoundError
from roomtone_plugins.companion.browser import Browser
from roomtone_plugins.companion.status import CompanionStatus


@dataclass(frozen=True)
class Paired:
    code: str
    """It holds the secret, so no other answer, event or log has it."""
    status: CompanionStatus


def router(browser: Browser) -> APIRouter:
    routes, service = APIRouter(prefix="/companion"), browser.service

    def paired() -> Paired:
        return Paired(service.code(), browser.status())

    @routes.get("")
    async def status() -> CompanionStatus:
        return browser.status()

    @routes.post("/pair")
    async def pair() -> Paired:
        await service.pair()
        return paired()

    @routes.get("/code")
    async def code() -> Paired:
        if not service.paired:
            raise NotFoundError("No browser is paired.")
        return paired()

    @routes.post("/rotate")
    async def rotate() -> Paired:
        await service.rotate()
        return paired()

    @routes.post("/unpair")
    async def unpair() -> CompanionStatus:
        await service.unpair()
        return browser.status()

    @routes.delete("/tabs/{tab}")
    async def unshare(tab: int) -> CompanionStatus:
        await browser.unshare(tab)
        return browser.status()

    return routes
