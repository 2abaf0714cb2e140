"""Roomtone's API for plugin authors.

The names in `__all__` are the public API. Every submodule but `events` and `testing` is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roomtone import events
    from roomtone.audio.pcm import SAMPLE_RATE, Audio, Capture, Samples
    from roomtone.cards import Card, Showing
    from roomtone.changes import Changes
    from roomtone.cli.plugin_commands import Command, pass_command, pass_listening_command
    from roomtone.dialogue.clauses import ends_sentence
    from roomtone.dialogue.conversation import Conversation
    from roomtone.dialogue.intents import Intent
    from roomtone.dialogue.judging import Judge, Rejection, Stage, Transcript, Utterance
    from roomtone.dialogue.messages import CallResult, Message, ToolCall
    from roomtone.dialogue.output import Playback, Priority
    from roomtone.dialogue.phrases import asks_to_stop, is_unfinished
    from roomtone.dialogue.turn import Draft, Turn
    from roomtone.dialogue.venue import Venue
    from roomtone.documents import Document
    from roomtone.downloads import ModelRefusedError, ModelSource
    from roomtone.errors import (
        ConflictError,
        MisuseError,
        NotFoundError,
        RoomtoneError,
        describe,
        root_cause,
    )
    from roomtone.hookspecs import hookimpl, hookspec
    from roomtone.host import Host
    from roomtone.hours import TimeOfDay, is_now_between
    from roomtone.paths import write_privately
    from roomtone.protocols import (
        AudioDevice,
        Controls,
        EchoCanceller,
        Model,
        Providers,
        Recogniser,
        Responder,
        Speaker,
        SpeechFilter,
        Voice,
        VoiceDetector,
    )
    from roomtone.settings import Settings
    from roomtone.setup_steps import SetupStep
    from roomtone.status import Status
    from roomtone.tools.confirmation import Approval
    from roomtone.tools.tool import Effect, Tool, tool
    from roomtone.web import WebService, is_loopback, read_key
    from roomtone.workers import Worker, open_worker

__all__ = [
    "SAMPLE_RATE",
    "Approval",
    "Audio",
    "AudioDevice",
    "CallResult",
    "Capture",
    "Card",
    "Changes",
    "Command",
    "ConflictError",
    "Controls",
    "Conversation",
    "Document",
    "Draft",
    "EchoCanceller",
    "Effect",
    "Host",
    "Intent",
    "Judge",
    "Message",
    "MisuseError",
    "Model",
    "ModelRefusedError",
    "ModelSource",
    "NotFoundError",
    "Playback",
    "Priority",
    "Providers",
    "Recogniser",
    "Rejection",
    "Responder",
    "RoomtoneError",
    "Samples",
    "Settings",
    "SetupStep",
    "Showing",
    "Speaker",
    "SpeechFilter",
    "Stage",
    "Status",
    "TimeOfDay",
    "Tool",
    "ToolCall",
    "Transcript",
    "Turn",
    "Utterance",
    "Venue",
    "Voice",
    "VoiceDetector",
    "WebService",
    "Worker",
    "asks_to_stop",
    "describe",
    "ends_sentence",
    "events",
    "hookimpl",
    "hookspec",
    "is_loopback",
    "is_now_between",
    "is_unfinished",
    "open_worker",
    "pass_command",
    "pass_listening_command",
    "read_key",
    "root_cause",
    "tool",
    "write_privately",
]

# Imported on first use, so that `roomtone stop` and the child processes start without Trio,
# numpy or pydantic.
_HOMES = {
    "audio.pcm": "SAMPLE_RATE Audio Capture Samples",
    "cards": "Card Showing",
    "changes": "Changes",
    "cli.plugin_commands": "Command pass_command pass_listening_command",
    "dialogue.clauses": "ends_sentence",
    "dialogue.conversation": "Conversation",
    "dialogue.intents": "Intent",
    "dialogue.judging": "Judge Rejection Stage Transcript Utterance",
    "dialogue.messages": "CallResult Message ToolCall",
    "dialogue.output": "Playback Priority",
    "dialogue.phrases": "asks_to_stop is_unfinished",
    "dialogue.turn": "Draft Turn",
    "dialogue.venue": "Venue",
    "documents": "Document",
    "downloads": "ModelRefusedError ModelSource",
    "errors": "ConflictError MisuseError NotFoundError RoomtoneError describe root_cause",
    "hookspecs": "hookimpl hookspec",
    "host": "Host",
    "hours": "TimeOfDay is_now_between",
    "paths": "write_privately",
    "protocols": "AudioDevice Controls EchoCanceller Model Providers Recogniser Responder "
    "Speaker SpeechFilter Voice VoiceDetector",
    "settings": "Settings",
    "setup_steps": "SetupStep",
    "status": "Status",
    "tools.confirmation": "Approval",
    "tools.tool": "Effect Tool tool",
    "web": "WebService is_loopback read_key",
    "workers": "Worker open_worker",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "events":
            return import_module("roomtone.events")
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"roomtone.{module}"), name)
        raise AttributeError(f"module 'roomtone' has no attribute {name!r}")
