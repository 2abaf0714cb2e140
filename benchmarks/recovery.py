"""How soon Escape silences it, and how soon it hears again after the sound system fails."""

import os
import pty
import time

import numpy as np

from benchmarks.recordings import joined, parser, verdict
from roomtone import Audio
from roomtone.testing import VirtualRoom, serve_http
from roomtone.testing.process import RunningAssistant
from tests.rigs.servers import chat_answer

# With no pauses in it, so that silence can only mean that it has stopped.
DRONE = "All along the long lonely lane we were rolling on a lawn and mowing all morning long. " * 3
FAULTS = {
    "Sound server killed": (VirtualRoom.kill_server, VirtualRoom.start_server),
    "Sound server frozen": (VirtualRoom.freeze_server, lambda room: room.freeze_server(False)),
    "Microphone unplugged": (VirtualRoom.unplug_microphone, VirtualRoom.plug_in_microphone),
}


def escape(room, assistant, keyboard, presses=15):
    times = []
    for press in range(presses):
        began = room.now
        os.write(keyboard, b"go on then\r")
        room.wait_for_sound(began)
        time.sleep(0.5 + 0.037 * press)
        pressed = room.now
        os.write(keyboard, b"\x1b")
        times.append(1000 * (room.wait_for_silence(pressed, lasting=0.5) - pressed))
    figure = f"median {np.median(times):.0f} ms, at most {max(times):.0f} ms, of {presses}"
    verdict("Escape to silence", figure, "100 ms", np.median(times) <= 100)


def recover(room, assistant, request, label, outages=(0.5, 2, 3.3)):
    break_it, mend_it = FAULTS[label]
    noticed, back, answered = [], [], 0
    for outage in outages:
        assistant.skip()
        broken = time.monotonic()
        break_it(room)
        assistant.expect("mic_lost")
        noticed.append(time.monotonic() - broken)
        time.sleep(outage)
        mended = time.monotonic()
        mend_it(room)
        assistant.expect("mic_recovered")
        back.append(time.monotonic() - mended)
        began = room.say(request)
        answered += assistant.expect("turn_done")["outcome"] == "answered"
        room.wait_for_sound(began, timeout=2)
    figure = (
        f"hearing again within {max(back):.1f} s; noticed within {max(noticed):.1f} s; "
        f"then answered {answered} of {len(outages)}"
    )
    verdict(label, figure, "3 s", max(back) <= 3 and answered == len(outages))


if __name__ == "__main__":
    recordings = parser(__doc__).parse_args().recordings
    name, words = recordings.clips("wake/jarvis*")[0], recordings.clips("commands/home_what_t*")[0]
    keyboard, terminal = pty.openpty()
    with VirtualRoom() as room, serve_http(chat_answer(DRONE)) as model:
        settings = ["llm.provider=openai", f"llm.base_url={model.url}"]
        with RunningAssistant(*settings, env=room.env, stdin=terminal) as assistant:
            assistant.expect("model_ready")
            escape(room, assistant, keyboard)
            for label in FAULTS:
                recover(room, assistant, Audio(joined(name, words, 0.1)), label)
