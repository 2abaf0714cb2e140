from collections.abc import Callable

from roomtone import SpeechFilter, hookimpl
from roomtone_plugins.speech.hidden import HiddenBlocks
from roomtone_plugins.speech.markup import PlainWords
from roomtone_plugins.speech.objects import UnspokenData, WrittenCalls
from roomtone_plugins.speech.pronunciation import as_said
from roomtone_plugins.speech.reasoning import UntaggedReasoning


@hookimpl
def register_speech_filters() -> list[Callable[[], SpeechFilter]]:
    return [HiddenBlocks, UntaggedReasoning, WrittenCalls, UnspokenData, PlainWords]


@hookimpl
def register_pronunciations() -> list[Callable[[str], str]]:
    return [as_said]
