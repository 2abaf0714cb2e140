"""What each remark calls for. No I/O and no clock."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from roomtone import Rejection, Utterance, asks_to_stop
from roomtone_plugins.meet import phrases
from roomtone_plugins.meet.captions import Remark
from roomtone_plugins.meet.people import Access, Role, identity

FOLLOW_UP_SECONDS = 8
"""After the bare name, the same person's request needs no name."""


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
    ALLOW = auto()
    REVOKE = auto()
    LEAVE = auto()


@dataclass(frozen=True)
class Decision:
    act: Act
    role: Role
    words: str = ""
    """The request, the note, or the names of those who were allowed or revoked."""


class CallPolicy:
    def __init__(
        self,
        access: Access,
        judge: Callable[[Utterance], Utterance | Rejection],
        needs_owner: Callable[[str], bool],
    ) -> None:
        self._access = access
        self._judge = judge
        self._needs_owner = needs_owner
        self._greeted, self._greeted_at = "", -math.inf

    def rule(self, remark: Remark, now: float, playback: str = "") -> Decision:
        """`playback` is what the assistant has just been saying."""
        role = self._access.role(remark)
        heard = self._listen_for_name(remark.text, playback)
        if isinstance(heard, Rejection):
            return Decision(Act.ECHO if heard.reason == "echo" else Act.TALK, role)
        text = heard.text
        if role is Role.OWNER and (decision := self._change_access(heard, remark.began)):
            return decision
        if asks_to_stop(text):
            # In a meeting, "wait" and "hold on" are mostly said to people.
            meant = heard.named or "stop" in text.casefold()
            return Decision(Act.HUSH if meant else Act.TALK, role)
        if not (heard.named or self._follows_greeting(remark)):
            return Decision(Act.TALK, role)
        self._greeted_at = -math.inf
        if phrases.is_greeting(text):
            self._greeted, self._greeted_at = identity(remark.speaker), now
            return Decision(Act.GREET, role)
        decision = self._request(text, role)
        if decision.act is Act.REFUSE:
            self._access.refuse(remark.speaker, now)
        return decision

    def _listen_for_name(self, text: str, playback: str) -> Utterance | Rejection:
        def judge(*, crowded: bool) -> Utterance | Rejection:
            return self._judge(
                Utterance(text=text, playback=playback, outlasted_playback=True, crowded=crowded)
            )

        heard = judge(crowded=False)
        if isinstance(heard, Utterance) and not heard.named:
            # Captions often run a request on from the sentence before it.
            again = judge(crowded=True)
            if isinstance(again, Utterance) and again.named and again.text:
                return again
        return heard

    def _follows_greeting(self, remark: Remark) -> bool:
        in_time = remark.began - self._greeted_at < FOLLOW_UP_SECONDS
        same_person = identity(remark.speaker) == self._greeted
        return in_time and same_person and phrases.opens_a_request(remark.text)

    def _change_access(self, heard: Utterance, said_at: float) -> Decision | None:
        text, named = heard.text, heard.named
        if (whom := phrases.allows(text)) is not None:
            admitted = self._access.allow(whom, said_at)
            if admitted or (named and not whom):
                return Decision(Act.ALLOW, Role.OWNER, admitted or "")
        if (whom := phrases.revokes(text)) is not None:
            revoked = self._access.revoke(whom)
            if revoked or (named and not whom):
                return Decision(Act.REVOKE, Role.OWNER, " and ".join(revoked))
        return None

    def _request(self, text: str, role: Role) -> Decision:
        if phrases.asks_to_leave(text):
            return Decision(Act.LEAVE if role is Role.OWNER else Act.REFUSE, role)
        if role is not Role.OWNER and "" in (phrases.allows(text), phrases.revokes(text)):
            return Decision(Act.REFUSE, role)
        note = phrases.note(text)
        is_private = phrases.is_private(text, self._access.owner)
        if role is Role.GUEST and (note or is_private or self._needs_owner(text)):
            return Decision(Act.REFUSE, role)
        if note:
            is_action, words = note
            return Decision(Act.ACTION_ITEM if is_action else Act.NOTE, role, words)
        return Decision(Act.ANSWER, role, text)
