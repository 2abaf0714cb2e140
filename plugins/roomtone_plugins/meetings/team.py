"""Who is on a build's team: the meeting types that plugins offer, and its custom members."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypeVar

from roomtone import Host, MisuseError, NotFoundError
from roomtone_plugins.meetings import triggers
from roomtone_plugins.meetings.agents import BUILT_IN
from roomtone_plugins.meetings.api import Canvas, MeetingType
from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.forms import MOST_MEMBERS, MemberChange, NewMember

Offer = TypeVar("Offer", MeetingType, Canvas[Any])


class Team:
    def __init__(self, host: Host) -> None:
        self._host = host

    @cached_property
    def types(self) -> dict[str, MeetingType]:
        return _by_id([*BUILT_IN, *self._host.gather("register_meeting_types")])

    @cached_property
    def canvases(self) -> dict[str, Canvas[Any]]:
        from roomtone_plugins.meetings.canvases import built_in

        return _by_id([*built_in(self._host), *self._host.gather("register_canvases")])

    def canvas(self, canvas_id: str) -> Canvas[Any]:
        return _find("canvas", canvas_id, self.canvases)

    def of(self, build: Build) -> dict[str, MeetingType]:
        """Everyone who can be met in this build, with the personas that it gives them."""
        everyone = self.types | {key: _as_type(key, new) for key, new in build.members.items()}
        return {
            key: replace(member, persona=build.personas.get(key) or member.persona)
            for key, member in everyone.items()
        }

    def member(self, build: Build, member_id: str) -> MeetingType:
        return _find("meeting type", member_id, self.of(build))

    def voice_of(self, build: Build, member: MeetingType) -> int:
        """The agent's `character`. The assistant itself is 0."""
        return list(self.of(build)).index(member.id) + 1

    def add(self, build: Build, new: NewMember) -> str:
        build.require_running()
        self.canvas(new.canvas)
        if len(build.members) == MOST_MEMBERS:
            raise MisuseError(f"A session may have {MOST_MEMBERS} custom members.")
        member_id = f"custom-{build.id}-{build.members_added}"
        build.members[member_id] = new
        build.members_added += 1
        return member_id

    def change(self, build: Build, member_id: str, change: MemberChange) -> None:
        build.require_running()
        member = self.member(build, member_id)
        if change.enabled is not None:
            build.enabled[member.id] = change.enabled
        if change.persona is not None:
            build.personas[member.id] = change.persona

    def remove(self, build: Build, member_id: str) -> None:
        build.require_running()
        member = self.member(build, member_id)
        if not build.members.pop(member.id, None):
            raise MisuseError(f"{member.name} is no custom member, so can only be turned off.")
        build.enabled.pop(member.id, None)
        build.personas.pop(member.id, None)


def is_enabled(build: Build, member: MeetingType) -> bool:
    return build.enabled.get(member.id, not member.opt_in)


def _as_type(member_id: str, new: NewMember) -> MeetingType:
    return MeetingType(
        id=member_id,
        name=new.name,
        role="teammate",
        persona=new.persona,
        topic="the build",
        canvas=new.canvas,
        trigger=new.trigger,
        blocks=new.canvas == "design-preview" and new.trigger.event == "task_starting",
    )


def _by_id(offers: Iterable[Offer]) -> dict[str, Offer]:
    return {offer.id: offer for offer in offers}


def _find(kind: str, wanted: str, known: Mapping[str, Offer]) -> Offer:
    for key, offer in known.items():
        if triggers.words(key) == triggers.words(wanted):
            return offer
    choices = ", ".join(get_close_matches(wanted, known, n=1, cutoff=0.8) or known)
    raise NotFoundError(f"There is no {kind} {wanted!r}. Use {choices}.")
