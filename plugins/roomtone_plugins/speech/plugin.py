from collections.abc import Callable

from roomtone import SpeechFilter, hookimpl
from roomtone_plugins.speech.markup import PlainWords
from roomtone_plugins.speech.numbers import as_said
from roomtone_plugins.speech.unspoken import HiddenBlocks, UntaggedReasoning, WrittenCalls


@hookimpl
def register_speech_filters() -> list[Callable[[], SpeechFilter]]:
    return [HiddenBlocks, WrittenCalls, PlainWords, UntaggedReasoning]


@hookimpl
def register_pronunciations() -> list[Callable[[str], str]]:
    return [as_said]
