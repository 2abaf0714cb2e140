from pathlib import Path
from unittest.mock import Mock

from roomtone.audio.files import stream_file, write_wav
from roomtone.audio.pcm import SAMPLE_RATE, Audio
from roomtone.cli import rehearse


def test_a_long_replay_says_how_far_it_is(tmp_path, monkeypatch):
    write_wav(Path(file := tmp_path / "long.wav"), [Audio.silence(61)], SAMPLE_RATE)
    monkeypatch.setattr(rehearse, "PROGRESS_SECONDS", 0)
    invocation = Mock(json=False)
    list(rehearse._with_progress(invocation, file, stream_file(file)))
    invocation.err.write.assert_called_with("  (0:01:01 of 0:01:01 replayed)\n")
