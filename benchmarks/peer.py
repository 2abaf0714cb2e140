"""Pipecat with the same recogniser and voice, and an instant fixed answer.

`benchmarks.latency` runs this under the peer's own interpreter, with the two model folders.
"""

import asyncio
import sys
from pathlib import Path

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators import llm_response_universal as aggregators
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.settings import STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams
from pipecat.utils.time import time_now_iso8601
from pipecat.workers.runner import WorkerRunner

from roomtone import SAMPLE_RATE, Audio
from roomtone_plugins.stt.engine import Whisper


class SameRecogniser(SegmentedSTTService):
    """One plain pass. It is spared the spotter and the likely words, since it has neither."""

    wants_wav_segments = False

    def __init__(self, folder):
        super().__init__(trailing_silence_secs=0, settings=STTSettings(model=None, language=None))
        self._whisper = Whisper(folder, shortest_window=5)

    async def run_stt(self, audio):
        text = await asyncio.to_thread(self._transcribe, Audio.from_pcm16(audio, SAMPLE_RATE))
        yield frames.TranscriptionFrame(text, "", time_now_iso8601())

    def _transcribe(self, audio):
        words = self._whisper.decode(self._whisper.encode(audio.samples), "")
        return "".join(word.text for word in words).strip()


class FixedAnswer(FrameProcessor):
    def __init__(self, text):
        super().__init__()
        self._text = text

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frames.LLMFullResponseStartFrame())
            await self.push_frame(frames.LLMTextFrame(self._text))
            await self.push_frame(frames.LLMFullResponseEndFrame())
        else:
            await self.push_frame(frame, direction)


async def main(whisper, voice, answer):
    sound = LocalAudioTransport(
        LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True)
    )
    turns = aggregators.LLMContextAggregatorPair(
        LLMContext(),
        user_params=aggregators.LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer()),
    )
    piper = PiperTTSService(
        download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
    )
    stages = [sound.input(), SameRecogniser(whisper), turns.user(), FixedAnswer(answer), piper]
    worker = PipelineWorker(
        Pipeline([*stages, sound.output(), turns.assistant()]),
        params=PipelineParams(audio_in_sample_rate=SAMPLE_RATE, audio_out_sample_rate=22_050),
        idle_timeout_secs=None,
    )
    worker.add_event_handler("on_pipeline_started", lambda *_: print("ready", flush=True))
    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]))
