"""From the page to what to do on it, or to how the call ended. No I/O and no clock."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from roomtone import fold
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.view import Control, View, mentions

PRESS_AGAIN_SECONDS = 3
"""A toggle's label changes late, and a second press meanwhile would turn it off again."""
MOST_PRESSES = 3
"""How often a control is pressed while that has no effect."""
LOST_SECONDS = 45
"""How long it stays on a page that it does not recognise."""
BLANK_SECONDS = 10
LOBBY_SECONDS = 600
SETTLING_IN_SECONDS = 10
"""After this, a microphone or camera that is off was turned off by the host."""


class Phase(StrEnum):
    JOINING = auto()
    WAITING = auto()
    IN_CALL = auto()


@dataclass(frozen=True)
class EnterName:
    pass


Step = Control | EnterName | None


class Navigator:
    def __init__(self, landmarks: Landmarks, name: str, now: float) -> None:
        self.phase = Phase.JOINING
        self._marks = landmarks
        self._name = name
        self._phase_began = self._recognised_at = self._not_blank_at = now
        self._presses = Counter[Sequence[str]]()
        self._pressed_at: dict[Sequence[str], float] = {}
        self._menu_is_open = self._captions_were_on = self._lobby_words_linger = False

    def steer(self, view: View, now: float, *, is_replying: bool = False) -> Step:
        """The next thing to do, if any. Raises `CallOverError` when the page says so."""
        if not view.is_blank:
            self._not_blank_at = now
        if is_told_to_wait := self._says_waiting(view):
            self._begin(Phase.WAITING, now)
            self._recognised_at = now
        if self.phase is not Phase.IN_CALL:
            self._check_entry(view)
            if not is_told_to_wait:
                self._advance(view, now)
        if self.phase is Phase.IN_CALL:
            self._check_call(view, now)
            return self._stay(view, now, is_replying)
        self._check_patience(now)
        return self._enter(view, now)

    @property
    def _has_pressed_join(self) -> bool:
        return self._marks.join in self._pressed_at

    def _has_captions_control(self, view: View) -> bool:
        marks = self._marks
        return bool(view.control((*marks.captions_on, *marks.captions_off, *marks.captions_menu)))

    def _says_waiting(self, view: View) -> bool:
        """The lobby shows nobody else. In a call, its words may linger or be typed in the chat."""
        is_said = mentions(view.text, self._marks.waiting)
        has_company = len(view.tiles) > 1
        lingers = has_company or (self._lobby_words_linger and self._has_captions_control(view))
        self._lobby_words_linger = is_said and lingers
        return is_said and not lingers

    def _shows_admission(self, view: View) -> bool:
        """Neither one tile nor "Leave call" shows it: the lobby has both."""
        if view.name is not None or view.control(self._marks.join):
            return False
        may_be_preview = len(view.tiles) == 1 and not view.control(self._marks.leave)
        return len(view.tiles) > 1 or (self._has_captions_control(view) and not may_be_preview)

    def _check_entry(self, view: View) -> None:
        marks = self._marks
        if mentions(view.text, marks.expired):
            raise CallOverError(
                Outcome.BAD_LINK, "This one has expired, so ask the host for another."
            )
        if mentions(view.text, marks.cannot_connect):
            raise CallOverError(Outcome.BLOCKED, "Meet says that there is a problem connecting.")
        refusals = {
            Outcome.DENIED: marks.denied,  # Meet can show this under "You can't join".
            Outcome.UNANSWERED: marks.unanswered,
            Outcome.BAD_LINK: marks.bad_link,
            Outcome.BLOCKED: marks.blocked,
        }
        _raise_if_said(view.text, refusals | self._endings)
        if view.captcha:
            raise CallOverError(Outcome.BLOCKED, "It was shown a CAPTCHA.")
        if set(map(fold, view.headings)) & set(map(fold, marks.sign_in)):
            raise CallOverError(Outcome.SIGN_IN_REQUIRED)

    def _advance(self, view: View, now: float) -> None:
        has_asked = self._has_pressed_join and not view.control(self._marks.join)
        if self._shows_admission(view):
            self._begin(Phase.IN_CALL, now)
        elif has_asked and (view.tiles or view.name is not None):
            # The same page, with its button greyed out or gone.
            self._recognised_at = now
            self._begin(Phase.WAITING, now)

    def _begin(self, phase: Phase, now: float) -> None:
        if phase is not self.phase:
            self.phase, self._phase_began = phase, now
            self._presses.clear()

    def _check_patience(self, now: float) -> None:
        if self._has_pressed_join and now - self._not_blank_at > BLANK_SECONDS:
            raise CallOverError(Outcome.BLOCKED, "The page went blank after it asked to join.")
        if self.phase is Phase.WAITING and now - self._phase_began > LOBBY_SECONDS:
            raise CallOverError(Outcome.UNANSWERED)
        if now - self._recognised_at > LOST_SECONDS:
            raise CallOverError(Outcome.UNRECOGNISED)

    def _check_call(self, view: View, now: float) -> None:
        if view.tiles or self._has_captions_control(view):
            self._recognised_at = now
            # Anyone can type "You've been removed" into the chat.
            _raise_if_said(" ".join(view.headings), self._endings)
            return
        _raise_if_said(view.text, self._endings)
        if view.control(self._marks.afterwards):
            said = f'Meet says "{view.headings[0]}".' if view.headings else ""
            raise CallOverError(Outcome.ENDED, said)
        if now - self._recognised_at > LOST_SECONDS:
            raise CallOverError(Outcome.UNRECOGNISED)

    @property
    def _endings(self) -> dict[Outcome, tuple[str, ...]]:
        marks = self._marks
        return {
            Outcome.REMOVED: marks.removed,
            Outcome.ENDED: marks.ended,
            Outcome.LEFT: marks.left,
        }

    def _enter(self, view: View, now: float) -> Step:
        marks = self._marks
        if step := self._press(view, now, marks.dismiss, marks.microphone_on, marks.camera_on):
            return step
        if view.name not in {None, self._name}:
            return EnterName()
        if step := self._press(view, now, marks.join):
            self._recognised_at = now
        return step

    def _stay(self, view: View, now: float, is_replying: bool) -> Step:
        marks = self._marks
        is_new = now - self._phase_began < SETTLING_IN_SECONDS
        # A notice that the call is being recorded has another "Join now".
        wanted = [marks.dismiss, marks.join, marks.captions_on]
        if is_new or is_replying:
            wanted.append(marks.microphone_on)
        if is_new:
            wanted.append(marks.camera_on)
        return self._press(view, now, *wanted) or self._work_captions_menu(view, now)

    def _work_captions_menu(self, view: View, now: float) -> Control | None:
        """Open it to reach the toggle, and close it once captions are on."""
        marks = self._marks
        if view.control(marks.captions_on):
            return None
        if are_on := bool(view.control(marks.captions_off)):
            self._captions_were_on = True
            is_wanted = self._menu_is_open
        else:
            were_on = self._captions_were_on or marks.captions_on in self._pressed_at
            is_wanted = view.rows is None or not were_on
        menu = self._press(view, now, marks.captions_menu) if is_wanted else None
        if menu:
            self._menu_is_open = not are_on
        return menu

    def _press(self, view: View, now: float, *wanted: Sequence[str]) -> Control | None:
        for labels in self._presses.copy():
            if not view.control(labels):
                del self._presses[labels]
        for labels in wanted:
            rested = now - self._pressed_at.get(labels, -math.inf) >= PRESS_AGAIN_SECONDS
            control = view.control(labels, self._marks.never)
            if control and rested and self._presses[labels] < MOST_PRESSES:
                self._presses[labels] += 1
                self._pressed_at[labels] = now
                return control
        return None


def _raise_if_said(text: str, phrases: dict[Outcome, tuple[str, ...]]) -> None:
    for outcome, its_phrases in phrases.items():
        if mentions(text, its_phrases):
            raise CallOverError(outcome)
