"""Help for testing assistants and plugins. Only the names in `__all__` are public.

pytest also gets the fixtures `assistant`, `start`, `home` and `wall`.
"""

from roomtone.testing.assistant import Assistant, plugin
from roomtone.testing.conformance import (
    check_audio_device,
    check_echo_canceller,
    check_judge,
    check_model,
    check_recogniser,
    check_responder,
    check_speaker,
    check_speech_filter,
    check_voice,
    check_voice_detector,
)
from roomtone.testing.engines import FakeRecogniser, FakeVoice, ScriptedModel
from roomtone.testing.http import HttpAnswer, serve_http
from roomtone.testing.room import VirtualRoom

__all__ = [
    "Assistant",
    "FakeRecogniser",
    "FakeVoice",
    "HttpAnswer",
    "ScriptedModel",
    "VirtualRoom",
    "check_audio_device",
    "check_echo_canceller",
    "check_judge",
    "check_model",
    "check_recogniser",
    "check_responder",
    "check_speaker",
    "check_speech_filter",
    "check_voice",
    "check_voice_detector",
    "plugin",
    "serve_http",
]
