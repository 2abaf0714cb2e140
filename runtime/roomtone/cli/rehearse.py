"""`roomtone replay` and `demo`: recorded audio through the live pipeline, with throwaway state."""

import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from pathlib import Path
from typing import Any

import trio

from roomtone import events
from roomtone.app import App, Mode
from roomtone.audio import acoustics
from roomtone.audio.files import stated_seconds, stream_file, write_wav
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.cli.invocation import Invocation
from roomtone.cli.printing import Printer
from roomtone.cli.startup import make_app
from roomtone.errors import MisuseError, RoomtoneError
from roomtone.running.supervision import Engine
from roomtone.text import printable

DEMO_REQUEST = "what time is it?"
PROGRESS_SECONDS = 10


class _Recorder:
    """A speaker that takes no time."""

    def __init__(self, keep: bool) -> None:
        self.clips: list[Audio] = []
        self._keep = keep

    async def write(self, audio: Audio) -> None:
        if self._keep:
            self.clips.append(audio)

    async def drain(self) -> None:
        await self.write(Audio.silence(0.15))

    def flush(self) -> float:
        return 0.0


class _Rehearsal:
    def __init__(self, app: App, printer: Printer, recorder: _Recorder) -> None:
        self.app = app
        self.printer = printer
        self.recorder = recorder

    async def hear(self, blocks: Iterable[Samples]) -> None:
        """Each recording begins a conversation of its own."""
        room = self.app.room
        room.stop()
        room.conversation.history.clear()
        await room.microphone.replay(blocks)


def _check(files: Sequence[str], out: Path | None) -> None:
    """Refuse a bad file now, and not after the models have loaded."""
    for file in files:
        with closing(stream_file(Path(file))) as blocks:
            next(blocks)
        if out and Path(file).resolve() == out.resolve():
            raise MisuseError(f"--out would overwrite the recording {file}.")


def _with_progress(
    invocation: Invocation, file: str, blocks: Iterable[Samples]
) -> Iterator[Samples]:
    total, heard, told_at = stated_seconds(Path(file)), 0.0, time.monotonic()
    for block in blocks:
        yield block
        heard += len(block) / SAMPLE_RATE
        if time.monotonic() - told_at < PROGRESS_SECONDS:
            continue
        told_at = time.monotonic()
        if invocation.json:
            invocation.report("progress", "", file=file, seconds=round(heard, 1), total=total)
        else:
            times = (timedelta(seconds=round(t)) for t in (heard, total) if t is not None)
            invocation.err.write(f"  ({' of '.join(map(str, times))} replayed)\n")


async def replay(invocation: Invocation, files: Sequence[str], out: Path | None) -> None:
    _check(files, out)
    async with _rehearsal(invocation, out) as rehearsal:
        for file in files:
            rehearsal.printer.context = {"file": file}
            if not invocation.json:
                invocation.out.write(f"{printable(file)}\n")
            with closing(stream_file(Path(file))) as blocks:
                await rehearsal.hear(_with_progress(invocation, file, blocks))
            await trio.to_thread.run_sync(invocation.out.drain, abandon_on_cancel=True)
            if invocation.out.broken:
                return


async def demo(invocation: Invocation, out: Path | None) -> None:
    async with _rehearsal(invocation, out) as rehearsal:
        app = rehearsal.app
        question = f"Hey {app.name.title()}, {DEMO_REQUEST}"
        seen: list[events.Event] = []
        app.bus.observe(seen.append)
        invocation.report("demo", f'Into a simulated room: "{question}"', text=question)
        pieces: list[Audio] = []
        await app.resources.synthesiser.synthesise(question, pieces.append)
        heard = acoustics.in_a_small_room(Audio.joined(pieces).resampled(SAMPLE_RATE).samples)
        await rehearsal.recorder.write(Audio(heard))
        await rehearsal.hear([heard])
        if not any(isinstance(event, events.Spoken) for event in seen):
            raise RoomtoneError("The demo's question went unanswered. Run `roomtone doctor`.")


@asynccontextmanager
async def _rehearsal(invocation: Invocation, out: Path | None) -> AsyncIterator[_Rehearsal]:
    if out and not out.parent.is_dir():
        raise RoomtoneError(f"Cannot write {out}: there is no folder {out.parent}.")
    printer, recorder = Printer(invocation, dialogue=True), _Recorder(keep=out is not None)
    with make_app(invocation, Mode.REHEARSAL, recorder) as app:
        app.bus.observe(lambda event: printer.show(event.record()))
        async with app.running():
            needed: list[Engine[Any]] = [
                app.room.microphone.engines.detector,
                app.engines.recogniser,
            ]
            if app.engines.voice.enabled:
                needed.append(app.engines.voice)
            for engine in needed:
                engine.start()
            for engine in needed:
                await engine.get()
            app.bus.emit(events.Ready())
            yield _Rehearsal(app, printer, recorder)
    if out:
        write_wav(out, recorder.clips, max((c.rate for c in recorder.clips), default=SAMPLE_RATE))
    if printer.failure:
        raise RoomtoneError(printer.failure)
