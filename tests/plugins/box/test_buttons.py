import trio

from roomtone.testing import plugin
from roomtone_bridge import Input
from roomtone_plugins.box.buttons import Buttons


async def test_a_press_and_release_of_mute_in_one_read_leave_it_listening(start):
    hosts = []
    async with start(spy=plugin(register_tools=lambda host: hosts.append(host) or [])) as assistant:
        for _ in range(20):  # Trio runs new tasks in a random order.
            async with trio.open_nursery() as nursery:
                buttons = Buttons(hosts[0], nursery)
                buttons.feel(Input(muted=True))
                buttons.feel(Input(muted=False))
            assert not assistant.status.muted
