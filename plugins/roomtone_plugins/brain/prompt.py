"""What the model is sent. Its beginning stays the same from turn to turn, so that it is cached."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from roomtone import Message

HISTORY_CHARACTERS = 6000
"""About 1,500 tokens, which leaves room in the smallest contexts that servers default to."""

_SPEECH = (
    "You are {name}, a voice assistant. What you write is spoken aloud, so answer in one or two "
    "short, plain sentences, with no lists or markup."
)
_WITH_TOOLS = "Use a tool whenever one helps, without announcing it. Never claim what no tool did."
_WITHOUT_TOOLS = (
    "You have no tools: you cannot control devices, set reminders, send messages or look things "
    "up. If you are asked to, say that you cannot. Never claim to have done anything."
)
# A small model follows an example far better than an instruction.
_EXAMPLES = (
    Message("user", "Turn on the fan."),
    Message("assistant", "Sorry, I can't do that."),
    Message("user", "Why is ice slippery?"),
    Message("assistant", "A thin film of water forms on its surface."),
)
_CONTROL_TOKEN = re.compile(r"<\|(\w+)\|>")


def build(name: str, conversation: Sequence[Message], *, tools: bool) -> list[Message]:
    rules = _WITH_TOOLS if tools else _WITHOUT_TOOLS
    today = f"Today is {date.today():%A, %d %B %Y}."
    system = Message("system", f"{_SPEECH.format(name=name.title())} {rules} {today}")
    messages = [_as_sent(m) for m in _recent(conversation) if tools or not (m.calls or m.call_id)]
    return [system, *(() if tools else _EXAMPLES), *messages]


def _recent(conversation: Sequence[Message]) -> Sequence[Message]:
    """The oldest turns go whole, so that no call is parted from its result."""
    starts = [index for index, message in enumerate(conversation) if message.role == "user"]
    fitting = (
        s for s in starts if sum(len(m.text) for m in conversation[s:]) <= HISTORY_CHARACTERS
    )
    return conversation[next(fitting, starts[-1]) :]


def _as_sent(message: Message) -> Message:
    # llama.cpp would take <|im_end|> in someone's text for the end of their message.
    text = _CONTROL_TOKEN.sub(r"<\1>", message.text)
    return replace(
        message, text=f"{text}... (interrupted)".lstrip(". ") if message.cut_short else text
    )
