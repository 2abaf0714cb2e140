import re
import traceback
from pathlib import Path

import roomtone
from roomtone import events

KERNEL = Path(roomtone.__file__).parent
PAGE = (Path(__file__).resolve().parents[2] / "docs" / "architecture.md").read_text()


async def test_a_sentence_passes_through_the_files_that_the_page_names(assistant):
    visited, write = set(), assistant.device.write

    def note_stack():
        files = (Path(frame.filename) for frame in traceback.extract_stack())
        visited.update(f.relative_to(KERNEL).as_posix() for f in files if KERNEL in f.parents)

    async def write_and_note(audio):
        note_stack()
        await write(audio)

    assistant.device.write = write_and_note
    assistant.app.bus.observe(lambda e: isinstance(e, events.Heard | events.Reply) and note_stack())
    await assistant.exchange("Jarvis, set a timer for five minutes.")
    observers = {"state/bus.py", "testing/fixtures.py"}
    assert visited - observers == set(re.findall(r"(?m)^\d\. `(.+?)`", PAGE))
