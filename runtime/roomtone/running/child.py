"""The far side of a `Worker`: builds one object and runs its methods. Standard library only."""

import os
import pickle
import pkgutil
import queue
import signal
import struct
import threading
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from roomtone.errors import describe

LENGTH = struct.Struct("!I")
QUIET_LIBRARIES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Idle thread pools otherwise spin, and take the cores from whatever comes next.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
}


def frame(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return LENGTH.pack(len(body)) + body


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Native libraries print, which would corrupt the pipe.
    from_parent = os.fdopen(os.dup(0), "rb")
    # On Windows, numpy examines standard input as it loads, and waits behind any pending read.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending:
            to_parent.write(frame((kind, value)))
            to_parent.flush()

    def attempt(function: Callable[[], object]) -> None:
        try:
            send("result", function())
        except Exception as error:
            traceback.print_exc()
            send("error", describe(error))

    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_read, args=(from_parent, requests), daemon=True).start()
    subject: object = None

    def build(target: str, arguments: tuple[object, ...], reports: bool) -> None:
        nonlocal subject
        extra = {"report": partial(send, "report")} if reports else {}
        subject = pkgutil.resolve_name(target)(*arguments, **extra)

    attempt(partial(build, *requests.get()))
    while True:
        method, arguments, wants_result = requests.get()
        call = partial(getattr(subject, method), *arguments)
        if wants_result:
            attempt(call)
        else:
            call()


def _read(from_parent: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    """Exit as soon as the parent is gone, even while the main thread hangs in native code."""
    try:
        while header := from_parent.read(LENGTH.size):
            requests.put(pickle.loads(from_parent.read(*LENGTH.unpack(header))))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
