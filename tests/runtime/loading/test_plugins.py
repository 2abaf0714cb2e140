import sys
import time
from contextlib import asynccontextmanager

import pytest
import trio
import trio.testing

import roomtone
from roomtone import Effect, Intent, Settings, Stage, tool
from roomtone.errors import MisuseError
from roomtone.loading.configuration import Configuration
from roomtone.loading.stalls import watch_for_stalls
from roomtone.storage.paths import Paths
from roomtone.testing import FakeVoice, plugin


@tool(effect=Effect.NONE, foreign=False)
async def get_time() -> str:
    """Tell the time."""
    return "It is tea time."


def unimportable():
    raise ImportError("no module named doorbell")


async def asynchronous():
    return []


@pytest.mark.parametrize(
    ("broken", "complaint"),
    [
        (unimportable, "doorbell"),
        (plugin(register_tolos=lambda: [get_time]), "register_tolos"),
        (plugin(register_tools=asynchronous), "not async"),
        (plugin(register_tools=lambda: [get_time]), "get_time"),
        (plugin(register_intents=lambda: [Intent(get_time, ["(unclosed"])]), "failed to load"),
        (plugin(register_services=lambda: 1 / 0), "ZeroDivisionError"),
    ],
)
async def test_a_broken_plugin_is_named_and_the_rest_still_run(start, broken, complaint):
    async with start(broken=broken) as assistant:
        assert complaint in assistant.status.problems["broken plugin"]
        assert await assistant.exchange("Jarvis, set a 1 minute timer") == "Timer set for 1 minute."


async def test_a_built_in_can_be_disabled_and_replaced(start):
    tea = plugin(
        register_tools=lambda: [get_time], register_intents=lambda: [Intent(get_time, ["time"])]
    )
    async with start("plugins.disabled=clock", tea=tea) as assistant:
        assert await assistant.typed.ask("Time?") == "It is tea time."


async def test_a_crashing_service_is_restarted_with_backoff_and_reported_once(start):
    starts = []

    async def service():
        starts.append(trio.current_time())
        raise ValueError("boom")

    async with start(flaky=plugin(register_services=lambda: {"crash": service})) as assistant:
        await trio.sleep(60)
        assert await assistant.exchange("Jarvis, what time is it?")
    assert 4 < len(starts) < 10
    assert len([e for e in assistant.named("health") if "boom" in e["reason"]]) == 1


async def test_an_engine_that_fails_to_start_is_tried_again(start):
    voice, failures = FakeVoice(), [OSError("busy")] * 2

    @asynccontextmanager
    async def opener():
        if failures:
            raise failures.pop()
        yield voice

    other = plugin(register_voice=lambda: {"other": opener})
    async with start("tts.provider=Other", other=other) as assistant:
        await trio.sleep(5)
        assert await assistant.exchange("Jarvis, what time is it?") in voice.texts
        assert not assistant.status.problems


async def test_an_unknown_provider_lists_the_choices(start):
    with pytest.raises(MisuseError, match="fake, elevenlabs"):
        start("tts.provider=eleven")


async def test_a_crashing_judge_lets_nothing_through(start):
    class Crashing:
        stage = Stage.IDENTITY

        def judge(self, utterance):
            raise ValueError

    async with start(guard=plugin(register_judges=lambda: [Crashing()])) as assistant:
        await assistant.hear("Jarvis, what time is it?", then=3)
        assert not assistant.named("heard")


async def test_with_wake_disabled_it_does_not_pretend_to_listen(start):
    async with start("plugins.disabled=wake") as assistant:
        assert assistant.state == "cannot_hear"


async def test_a_plugin_gets_its_own_settings_and_tables(start):
    class Bell(Settings):
        sound: str = "ding"

    async def ring(host):
        await host.sql("INSERT INTO rings VALUES (?)", host.settings(Bell).sound)
        await host.say(*(await host.sql("SELECT sound FROM rings"))[0])

    bell = plugin(
        register_settings=lambda: Bell,
        register_migrations=lambda: ["CREATE TABLE rings (sound TEXT)"],
        register_services=lambda host: {"ring": lambda: ring(host)},
    )
    async with start("bell.sound=dong", bell=bell) as assistant:
        await assistant.until(lambda: assistant.texts("spoken") == ["dong"])


def test_every_offered_name_can_be_imported():
    assert [name for name in roomtone.__all__ if not hasattr(roomtone, name)] == []


async def test_a_file_cannot_take_over_a_built_ins_name_and_tables(start, home):
    (home / "plugins").mkdir()
    (home / "plugins/Timers.py").write_text("")
    async with start() as assistant:
        assert "Rename" in str(assistant.status.problems)
        assert await assistant.typed.ask("set a 1 minute timer") == "Timer set for 1 minute."


async def test_a_plugin_that_blocks_the_loop_is_named(home, caplog):
    (home / "plugins").mkdir()
    (file := home / "plugins/slow.py").write_bytes(
        b"\xef\xbb\xbfimport time\r\ndef block(until):\r\n  while not until(): time.sleep(0.05)\r\n"
    )
    plugins = Configuration.load(Paths.under(home)).plugins
    async with trio.open_nursery() as nursery:
        nursery.start_soon(watch_for_stalls, plugins.owner_of)
        await trio.testing.wait_all_tasks_blocked()
        deadline = time.monotonic() + 20
        sys.modules["roomtone_file_slow"].block(lambda: caplog.text or time.monotonic() > deadline)
        nursery.cancel_scope.cancel()
    assert f"The plugin slow blocked the event loop at {file}" in caplog.text
