import av
import numpy as np
import pytest

from roomtone import SAMPLE_RATE, Audio, RoomtoneError
from roomtone.audio.files import read_file, write_wav


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s24le", 96_000),
        ("a.WAV", "pcm_u8", 8000),
        ("a.flac", "flac", 44_100),
        ("a.mp3", "mp3", 44_100),
        ("a.m4a", "aac", 48_000),
        ("a.ogg", "libopus", 48_000),
    ],
)
def test_a_stereo_file_of_any_kind_keeps_its_pitch_and_length(tmp_path, name, codec, rate):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate, dtype=np.float32)
    frame = av.AudioFrame.from_ndarray(np.stack([0 * tone, tone]), "fltp", "stereo")
    frame.sample_rate = rate
    with av.open(tmp_path / name, "w") as container:
        stream = container.add_stream(codec, rate)
        container.mux([*stream.encode(frame), *stream.encode()])
    audio = read_file((tmp_path / name).rename(tmp_path / f"http: é {name}"))
    pitch = np.abs(np.fft.rfft(audio.samples)).argmax() / audio.seconds
    assert audio.rate == SAMPLE_RATE
    assert audio.seconds == pytest.approx(1, abs=0.06)
    assert pitch == pytest.approx(440, abs=2)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def clips():
        yield Audio.silence(1)
        raise OSError(28, "No space left on device")

    (tmp_path / "out.wav").write_bytes(b"old")
    with pytest.raises(RoomtoneError, match="No space left"):
        write_wav(tmp_path / "out.wav", clips(), SAMPLE_RATE)
    assert [file.read_bytes() for file in tmp_path.iterdir() if file.is_file()] == [b"old"]


def test_writing_beneath_a_file_names_the_cause(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(RoomtoneError, match=r"Cannot write .*out\.wav"):
        write_wav(tmp_path / "notes" / "out.wav", [Audio.silence(0.1)], SAMPLE_RATE)
