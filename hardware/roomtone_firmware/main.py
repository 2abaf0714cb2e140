"""MicroPython runs this at power-on."""

import gc
import io
import sys

import micropython
import wire

HELLO, FAILURE = b"#F"
LONGEST_REPORT = 1000


def run() -> str:
    """Returns the traceback, if the firmware fails."""
    try:
        from firmware import Firmware

        Firmware().run()
    except Exception as error:
        traceback = io.StringIO()
        sys.print_exception(error, traceback)
        return traceback.getvalue().strip()
    return ""


def show(traceback: str) -> None:
    try:
        import notice

        notice.show_failure(traceback.split("\n")[-1])
    except Exception as error:  # The panel may be what failed. The host is still told.
        sys.print_exception(error)


def tell_hosts(traceback: str) -> None:
    """Answer every hello with it, until someone asks for the REPL."""
    receiver, report = wire.Receiver(sys.stdin.buffer), traceback[-LONGEST_REPORT:].encode()
    try:
        while True:
            if (packet := receiver.receive(100)) and packet[0] == HELLO:
                sys.stdout.buffer.write(wire.encode(FAILURE, packet[1], report))
    except wire.ReplWanted:
        pass


# Else one stray Ctrl-C byte would end the program. `Receiver` lets mpremote in instead.
micropython.kbd_intr(-1)
try:
    if failure := run():
        gc.collect()
        print(failure)
        show(failure)
        tell_hosts(failure)
finally:
    micropython.kbd_intr(3)
