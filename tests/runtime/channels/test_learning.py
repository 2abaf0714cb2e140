from contextlib import nullcontext

import pytest

from roomtone.testing import plugin


class Canceller:
    resumed = None

    def cancel(self, heard, played):
        return heard, heard

    def learnt(self):
        return "the room"

    def resume(self, learnt):
        if learnt != "the room":
            raise ValueError(learnt)
        self.resumed = learnt


@pytest.mark.parametrize(("stored", "resumed"), [(None, "the room"), (b"\xff", None), (b"x", None)])
async def test_a_restart_keeps_what_was_learnt_of_the_room_if_it_can(start, stored, resumed):
    for canceller in (Canceller(), Canceller()):
        own = plugin(register_echo_canceller=lambda c=canceller: {"own": lambda: nullcontext(c)})
        async with start("echo.provider=own", own=own) as assistant:
            assert await assistant.exchange("Jarvis, what time is it?")
        (file,) = assistant.app.resources.room_files.iterdir()
        if stored:
            file.write_bytes(stored)
    assert canceller.resumed == resumed
