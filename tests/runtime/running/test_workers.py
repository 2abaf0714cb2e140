import os
import subprocess
import sys

import psutil
import pytest
import trio

from roomtone import RoomtoneError, open_worker

SUBJECT = "tests.runtime.running.test_workers:Subject"
FROM_CHECKOUT = {"PYTHONPATH": os.getcwd()}  # noqa: PTH109


class Subject:
    def pid(self):
        print("Native libraries print.")
        return os.getpid()

    def hang(self):
        import ctypes

        ctypes.CDLL(None).pause()

    def fail(self):
        raise ValueError("bad input")

    def crash(self):
        os._exit(3)

    def variable(self, name):
        return os.environ.get(name)

    def stdin_is_empty(self):
        return os.path.samestat(os.fstat(0), os.stat(os.devnull))  # noqa: PTH116


async def test_a_hung_native_call_does_not_hang_the_exit():
    async with open_worker(SUBJECT, env=FROM_CHECKOUT) as worker:
        pid = await worker.call("pid")
        with trio.move_on_after(0.1):
            await worker.call("hang")
    assert not psutil.pid_exists(pid)


async def test_an_error_costs_one_call_and_a_crash_ends_the_block():
    async def use():
        async with open_worker(SUBJECT, env=FROM_CHECKOUT) as worker:
            with pytest.raises(RoomtoneError, match="bad input"):
                await worker.call("fail")
            await worker.call("crash")

    with pytest.raises(RoomtoneError, match="exit status 3"):
        await use()


async def test_an_abandoned_result_never_answers_the_next_call(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    async with open_worker(SUBJECT, env=FROM_CHECKOUT) as worker:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(worker.call, "pid")
            await trio.lowlevel.checkpoint()
            await trio.lowlevel.checkpoint()
            nursery.cancel_scope.cancel()
        assert await worker.call("variable", "ORT_DISABLE_TELEMETRY") == "1"


def test_a_hung_child_dies_with_its_killed_parent():
    program = f"""
import trio, roomtone
async def main():
    async with roomtone.open_worker({SUBJECT!r}, env={FROM_CHECKOUT!r}) as worker:
        pid = await worker.call("pid")
        worker.post("hang")
        await trio.sleep(0.2)
        print(pid, flush=True)
        await trio.sleep_forever()
trio.run(main)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([child], timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


async def test_a_library_that_examines_stdin_does_not_find_the_pipe_that_is_being_read():
    async with open_worker(SUBJECT, env=FROM_CHECKOUT) as worker:
        assert await worker.call("stdin_is_empty")
