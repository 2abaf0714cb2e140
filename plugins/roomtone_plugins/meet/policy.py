"""What each remark calls for. No I/O and no clock."""

import math
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from roomtone import Rejection, agrees, asks_to_stop, is_unfinished
from roomtone_plugins.meet import phrases
from roomtone_plugins.meet.access import Access, Role
from roomtone_plugins.meet.addressing import Heard, Judge, listen
from roomtone_plugins.meet.captions import Remark
from roomtone_plugins.meet.dictation import Dictation, continued, dictation
from roomtone_plugins.meet.names import identity, meant_by, shown_name

FOLLOW_UP_SECONDS = 8
"""After the bare name, the same person's request needs no name."""
DICTATE_SECONDS = 20
"""For the answer to "What should I note?"."""
GO_ON_SECONDS = 2
"""After a note has been taken, the rest of its sentence may still come."""
RECENT_SECONDS = 120
"""How far back "note that" reaches."""
RECENT_REMARKS = 10


class Act(Enum):
    TALK = auto()
    """It was not meant for the assistant."""
    ECHO = auto()
    """The assistant's own voice, through someone's open microphone."""
    HUSH = auto()
    GREET = auto()
    ANSWER = auto()
    REFUSE = auto()
    NOTE = auto()
    ACTION_ITEM = auto()
    AMEND_NOTE = auto()
    ASK_FOR_NOTE = auto()
    POINT_TO_CARD = auto()
    """A yes in the call, which cannot answer the card that is up."""
    ALLOW = auto()
    REVOKE = auto()
    LEAVE = auto()


@dataclass(frozen=True)
class Decision:
    act: Act
    role: Role
    words: str = ""
    """The request, the note, or the names of those who were allowed or revoked."""
    talk: str = ""
    """The start of the remark, which was said to the others."""
    quoted: str = ""
    """Whose earlier remark the note is."""


@dataclass(frozen=True)
class _Awaited:
    """What one person may say next without the name."""

    after: Act
    until: float
    request: str = ""


class CallPolicy:
    def __init__(self, access: Access, judge: Judge, needs_owner: Callable[[str], bool]) -> None:
        self._access = access
        self._judge = judge
        self._needs_owner = needs_owner
        self._awaited: dict[str, _Awaited] = {}
        self._recent = deque[Remark](maxlen=RECENT_REMARKS)
        self._last_remark_at = -math.inf

    def rule(
        self, remark: Remark, now: float, playback: str = "", *, card_is_up: bool = False
    ) -> Decision:
        """`playback` is what the assistant has just been saying."""
        role = self._access.role(remark)
        heard = listen(self._judge, remark.text, playback)
        if isinstance(heard, Rejection):
            return Decision(Act.ECHO if heard.reason == "echo" else Act.TALK, role)
        if talk := heard.talk if phrases.says_something(heard.talk) else "":
            self._recent.append(replace(remark, text=talk))
        if card_is_up:
            self._access.close_offer()
        decision = self._decide(remark, heard, role, now, card_is_up)
        self._last_remark_at = now
        match decision.act:
            case Act.TALK if phrases.says_something(remark.text):
                self._recent.append(remark)
            case Act.REFUSE:
                self._access.refuse(remark, now)
            case Act.ANSWER:
                self._recent.clear()  # "That" could now be the answer, so it will ask.
                if role is not Role.GUEST:
                    self._access.close_offer()
        return replace(decision, talk=talk)

    def hushes(self, remark: Remark, playback: str) -> bool:
        """Whether words that have not settled yet ask it to stop. This changes no state."""
        heard = listen(self._judge, remark.text, playback)
        return isinstance(heard, Heard) and _hushes(heard)

    def _decide(
        self, remark: Remark, heard: Heard, role: Role, now: float, card_is_up: bool
    ) -> Decision:
        who, text = identity(remark.speaker), heard.text
        awaited = self._awaited.pop(who, None)
        if role is Role.OWNER and (decision := self._change_access(heard, remark.began)):
            return decision
        if card_is_up and role is not Role.GUEST and (agrees(text) or phrases.allows(text) == ""):
            # A lone "yeah" is mostly said to people.
            meant = heard.named or (role is Role.OWNER and phrases.gives_consent(text))
            return Decision(Act.POINT_TO_CARD if meant else Act.TALK, role)
        if asks_to_stop(text):
            return Decision(Act.HUSH if _hushes(heard) else Act.TALK, role)
        if heard.named and phrases.is_greeting(text):
            self._awaited[who] = _Awaited(Act.GREET, now + FOLLOW_UP_SECONDS)
            return Decision(Act.GREET, role)
        if heard.named:
            return self._request(remark, text, role, now)
        is_awaited = awaited and remark.began < awaited.until
        decision = self._follow_up(awaited, remark, role, now) if awaited and is_awaited else None
        return decision or Decision(Act.TALK, role)

    def _follow_up(
        self, awaited: _Awaited, remark: Remark, role: Role, now: float
    ) -> Decision | None:
        text = remark.text
        if awaited.after is Act.GREET:
            if phrases.opens_a_request(text):
                return self._request(remark, text, role, now)
        elif role is Role.GUEST:
            return None
        elif awaited.after is Act.NOTE:
            whole = continued(awaited.request, text)
            if whole and (note := dictation(whole)) and note.words:
                return replace(self._note(remark, whole, note, role, now), act=Act.AMEND_NOTE)
        elif phrases.says_something(text):
            return self._request(remark, f"{awaited.request}: {text}", role, now)
        if awaited.after is Act.GREET or is_unfinished(text):
            self._awaited[identity(remark.speaker)] = awaited
        return None

    def _change_access(self, heard: Heard, said_at: float) -> Decision | None:
        text = heard.text
        if (whom := phrases.allows(text)) is not None:
            # These words answer people too, so they must come straight after the refusal.
            is_explicit = whom or phrases.says_allow(text)
            is_in_answer = self._last_remark_at <= self._access.refused_aloud_at
            if (is_explicit or is_in_answer) and (admitted := self._access.allow(whom, said_at)):
                return Decision(Act.ALLOW, Role.OWNER, admitted)
        if (whom := phrases.revokes(text)) is not None:
            revoked = self._access.revoke(whom)
            if revoked or (heard.named and not whom):
                return Decision(Act.REVOKE, Role.OWNER, " and ".join(revoked))
        return None

    def _request(self, remark: Remark, text: str, role: Role, now: float) -> Decision:
        if phrases.asks_to_leave(text):
            return Decision(Act.LEAVE if role is Role.OWNER else Act.REFUSE, role)
        if "" in (phrases.allows(text), phrases.revokes(text)) and not agrees(text):
            return Decision(Act.ALLOW if role is Role.OWNER else Act.REFUSE, role)
        note = dictation(text)
        is_private = phrases.is_private(text, self._access.owner)
        if role is Role.GUEST and (note or is_private or self._needs_owner(text)):
            return Decision(Act.REFUSE, role)
        if note:
            return self._note(remark, text, note, role, now)
        return Decision(Act.ANSWER, role, text)

    def _note(
        self, remark: Remark, request: str, note: Dictation, role: Role, now: float
    ) -> Decision:
        who, act = identity(remark.speaker), Act.ACTION_ITEM if note.is_action else Act.NOTE
        earlier = self._referred_to(note, remark)
        if not (note.words or earlier):
            self._access.close_offer()
            command = "action item" if note.is_action else "note"
            self._awaited[who] = _Awaited(Act.ASK_FOR_NOTE, now + DICTATE_SECONDS, command)
            return Decision(Act.ASK_FOR_NOTE, role)
        # "Note that" may be no reference after all, but the start of a sentence.
        if note.words or re.search(r"(?i)\b(?:note|remember) that\W*$", request):
            self._awaited[who] = _Awaited(Act.NOTE, now + GO_ON_SECONDS, request)
        if not earlier:
            return Decision(act, role, note.words)
        name = shown_name(earlier.speaker)
        is_another = name and identity(name) != who
        words = f"{name}: {earlier.text}" if is_another else earlier.text
        return Decision(act, role, words, quoted=name if is_another else "")

    def _referred_to(self, note: Dictation, remark: Remark) -> Remark | None:
        if note.refers_to is None:
            return None
        whom = remark.speaker if note.refers_to == "i" else note.refers_to
        for earlier in reversed(self._recent):
            is_recent = remark.began - earlier.began < RECENT_SECONDS
            if is_recent and (earlier.speaker == whom or meant_by(whom, [earlier.speaker])):
                return earlier
        return None


def _hushes(heard: Heard) -> bool:
    """In a meeting, "wait" and "hold on" are mostly said to people."""
    return asks_to_stop(heard.text) and (heard.named or "stop" in heard.text.casefold())
