import trio

from roomtone import RoomtoneError
from roomtone.testing import plugin


async def test_a_service_that_breaks_as_it_is_shut_down_does_not_fail_the_exit(start):
    async def lose_the_connection():
        try:
            await trio.sleep_forever()
        finally:
            raise RoomtoneError("The connection is lost.")

    async def follow():
        async with trio.open_nursery() as nursery:
            nursery.start_soon(lose_the_connection)
            await trio.sleep_forever()

    async with start(link=plugin(register_services=lambda: {"link": follow})) as assistant:
        pass
    assert not [event for event in assistant.named("health") if event["state"] == "failed"]
