"""A third party's plugin that knows nothing of the Settings page, and the room's stand-in."""

import os
from contextlib import ExitStack, nullcontext

from fastapi import APIRouter

from roomtone import Card, RoomtoneError, Settings, SetupStep, hookimpl
from roomtone.testing.engines import FakeDevice
from roomtone_plugins.skills import weather

weather.PLACES_URL = weather.FORECAST_URL = os.environ["WEATHER_URL"]


class KettleSettings(Settings):
    cups: int = 2
    colour: str = "white"
    key_file: str = ""


@hookimpl
def register_settings():
    return KettleSettings


@hookimpl
def register_setup():
    return [
        SetupStep(key="cups", question="How many cups?"),
        SetupStep(key="colour", question="What colour is it?"),
    ]


@hookimpl
def register_services(host):
    if host.live and host.settings(KettleSettings).cups == 13:
        raise RoomtoneError("Thirteen cups would overflow.")
    return {}


@hookimpl
def register_routes(host):
    router, shown = APIRouter(prefix="/kettle"), ExitStack()

    @router.get("")
    async def read():
        return {"cups": host.settings(KettleSettings).cups}

    @router.post("/call")
    async def call():
        shown.enter_context(host.show(Card("call", "Google Meet")))

    return router


@hookimpl
def register_audio(host):
    class Speaker(FakeDevice):
        async def write(self, audio):
            with (host.folder / "played").open("a") as lengths:
                print(audio.seconds, file=lengths)

    return {"fake": lambda: nullcontext(Speaker())}
