"""Reading any audio file that FFmpeg can, and writing WAV."""

import wave
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from roomtone.audio.mono import MonoMixer
from roomtone.audio.pcm import SAMPLE_RATE, Audio, Samples
from roomtone.errors import RoomtoneError

_NO_PROTOCOLS = {"protocol_whitelist": "none"}
"""Files are opened here and not by FFmpeg, so that neither a name nor a playlist can be a URL."""


def stream_file(path: Path) -> Generator[Samples]:
    """The file as mono blocks at `SAMPLE_RATE`, decoded as they are asked for."""
    import av

    decoded, mixer = 0, MonoMixer(SAMPLE_RATE)
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise RoomtoneError(f"{path} is empty.")
            with av.open(file, "r", options=_NO_PROTOCOLS) as container:
                if not container.streams.audio:
                    raise RoomtoneError(f"{path} is not an audio file.")
                resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE)
                for frame in container.decode(audio=0):
                    for block in resampler.resample(frame):
                        decoded += block.samples
                        channels = np.nan_to_num(block.to_ndarray(), posinf=1, neginf=-1)
                        yield mixer.mix(channels.astype(np.float32))
    except av.FFmpegError as error:
        fault = (
            f"is damaged after {decoded / SAMPLE_RATE:.1f} s" if decoded else "is not an audio file"
        )
        raise RoomtoneError(f"{path} {fault}.") from error
    except OSError as error:
        raise RoomtoneError(f"Cannot read {path}: {error.strerror}.") from error
    if not decoded:
        raise RoomtoneError(f"{path} holds no audio.")


def stated_seconds(path: Path) -> float | None:
    """How long a file that `stream_file` accepts says it is, if it says."""
    import av

    with path.open("rb") as file, av.open(file, "r", options=_NO_PROTOCOLS) as container:
        return container.duration / av.time_base if container.duration else None


def read_file(path: Path) -> Audio:
    return Audio(np.concatenate(list(stream_file(path))))


def write_wav(path: Path, clips: Iterable[Audio], rate: int) -> None:
    """Write the clips end to end. The file appears whole or not at all."""
    draft = path.with_name(f".{path.name}.partial")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file, wave.open(file, "wb") as wav:
            wav.setparams((1, 2, rate, 0, "NONE", ""))
            for clip in clips:
                wav.writeframes(clip.resampled(rate).to_pcm16())
        draft.replace(path)
    except OSError as error:
        raise RoomtoneError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):  # It has been renamed, or could never be made.
            draft.unlink()
