"""The fixed things that agents say, and the sentences of the user's that steer a meeting."""

import re
from collections.abc import Mapping, Sequence

from roomtone import join_with_and
from roomtone_plugins.meetings.api import Briefing, MeetingType, Task
from roomtone_plugins.meetings.meeting import Meeting
from roomtone_plugins.meetings.salvage import in_words
from roomtone_plugins.meetings.triggers import words

CLOSING_QUESTION = "Are we done?"

_FILLER = (
    r"(?:yes|yeah|yep|ok|okay|no|nope|great|good|perfect|cool|please|thanks|thank you|i think|now"
    r"|for now|here|then|(?:that |it )?looks (?:good|great)|(?:i )?love it|(?:can|could) (?:you|we)"
    r"|let ?s|bye|goodbye)"
)
_THE_MEETING = r"(?:(?:the|this|our) )?(?:meeting|review)"
_YES = r"yes|yeah|yep|sure|ok|okay|i think so|we are|i am|(?:that |it )?looks (?:good|great)"
_NO = r"no|nope|nothing(?: else)?|not really"
_ASKS_IF_DONE = re.compile(
    r"\b(?:(?:we|you)(?: re| are)? (?:all )?(?:done|finished|set)|wrap (?:\w+ )?up"
    r"|(?:shall|should|can) we (?:finish|end)|ready to (?:build|finish))"
    r"(?: here| now| for (?:now|today)| it| then)?$"
)


def description(member: MeetingType, held: Task | None) -> str:
    wish = f"{member.name}, your {member.role}, would like to talk about {member.topic}."
    return f"{wish} Waiting: {held.title}" if held else wish


def invitation(meeting: Meeting) -> str:
    return f"Would you like to meet {meeting.agent_name} about {meeting.topic}?"


def greeting(meeting: Meeting, briefing: Briefing) -> str:
    hello = f"Hi, I'm {meeting.agent_name}"
    if briefing.audience == "kid":
        return f"{hello}! Let's talk about {meeting.topic}. What ideas do you have?"
    return f"{hello}, your {meeting.role}. Let's talk about {meeting.topic}. Where shall we start?"


def fallback(briefing: Briefing) -> str:
    if briefing.audience == "kid":
        return "Oops, my words got stuck! Have a look at the canvas, or ask me again."
    return "Sorry, I couldn't answer just now. Have a look at the canvas, or ask me again."


def left_undone(agent: str, kept: Mapping[str, str], left_out: Sequence[str]) -> str:
    """`kept` gives the reason for each field that the model was not asked for."""
    sentences = [
        f"{agent} cannot change the {in_words([key])}, because {reason}. You can edit it yourself."
        for key, reason in kept.items()
    ]
    if left_out:
        parts = join_with_and(left_out[:3] if len(left_out) <= 3 else [*left_out[:2], "more"])
        sentences.append(f"Part of {agent}'s update could not be used, and was left out: {parts}.")
    return " ".join(sentences)


def farewell(meeting: Meeting) -> str:
    return "Thanks, that's settled. The task can go ahead." if meeting.blocking else "Thanks. Bye!"


def asks_to_end(text: str) -> bool:
    return _is(rf"(?:end|close|finish|leave|stop|exit) {_THE_MEETING}", text)


def asks_to_pause(text: str) -> bool:
    return _is(rf"pause {_THE_MEETING}", text)


def asks_to_save(text: str) -> bool:
    return _is(r"save(?: (?:it|that|this|them|the (?:files?|canvas)))?", text)


def asks_to_replace(text: str) -> bool:
    return _is(r"(?:replace|overwrite) (?:it|them|the files?)", text)


def agrees_it_is_done(text: str, agent_said: str) -> bool:
    """The user says so outright, or answers the agent's last question to that effect."""
    outright = (
        r"(?:(?:we|i)(?: re| m| are| am)? )?(?:all )?(?:done|finished)|(?:we re |we are )?all set"
        r"|that(?: s| is) (?:all|everything)|wrap (?:it |this )?up|(?:good)?bye"
    )
    question = words(agent_said) if agent_said.rstrip().endswith("?") else ""
    return (
        ("?" not in text and _is(outright, text))
        or (bool(_ASKS_IF_DONE.search(question)) and _is(_YES, text) and not _is(_NO, text))
        or (question.endswith("anything else") and _is(_NO, text))
    )


def _is(sentence: str, text: str) -> bool:
    """The whole of the text, but for courtesies. Long texts are never commands."""
    said = words(text)
    pattern = rf"(?:{_FILLER} )*(?:{sentence})(?: {_FILLER})*"
    return len(said) <= 80 and bool(re.fullmatch(pattern, said))
