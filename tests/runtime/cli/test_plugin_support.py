import pytest

from roomtone.loading.discovery import installed

BINS = """
import click
from fastapi import APIRouter
from roomtone import Settings, SetupStep, hookimpl, pass_command

class Bins(Settings):
    colours: list[str] = ["green", "black"]

@hookimpl
def register_settings():
    return Bins

@hookimpl
def register_setup():
    return [SetupStep(key="colours", question="Which bins?")]

@hookimpl
def register_routes():
    routes = APIRouter()

    @routes.delete("/bins", status_code=204)
    async def empty() -> None:
        pass

    return routes

@hookimpl
def register_commands():
    @click.command()
    @pass_command
    async def empty(command):
        command.report("emptied", repr(await command.api("DELETE", "bins")))

    return [empty]
"""


@pytest.fixture
def only_bins(home):
    (home / "plugins").mkdir(parents=True)
    (home / "plugins" / "bins.py").write_text(BINS)
    return f"--set=plugins.disabled={','.join(installed())}"


def test_setup_does_not_crash_on_a_list_that_has_no_show_item(roomtone, only_bins):
    done = roomtone("setup", only_bins, stdin="\n\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "[green, black]" in done.stdout


def test_a_command_does_not_crash_on_a_route_that_answers_with_no_body(roomtone, only_bins):
    done = roomtone("empty", only_bins)
    assert (done.stdout, done.stderr) == ("None\n", "")
