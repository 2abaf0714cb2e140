"""Sets the agents, the invites and the room going as meetings change."""

from contextlib import suppress

import trio

from roomtone import Host, RoomtoneError
from roomtone.events import Event
from roomtone_plugins.box.api import BoardChanged, ThemeChanged
from roomtone_plugins.meetings import events, wording
from roomtone_plugins.meetings.answers import Answers
from roomtone_plugins.meetings.canvas_editor import CanvasEditor
from roomtone_plugins.meetings.invites import Invites
from roomtone_plugins.meetings.store import MeetingStore
from roomtone_plugins.meetings.tracking import Tracker
from roomtone_plugins.meetings.voice import VoiceMeetings


async def attend(host: Host) -> None:
    with host.subscribe() as happenings:
        async with trio.open_nursery() as nursery:
            for part in (host.shared(Answers), host.shared(Invites), host.shared(VoiceMeetings)):
                nursery.start_soon(part.run)
            with suppress(RoomtoneError):  # The kernel reports a database that has failed.
                await _resume(host)
            nursery.start_soon(host.shared(Tracker).run)
            async for event in happenings:
                with suppress(RoomtoneError):
                    await _follow(host, event)


async def _resume(host: Host) -> None:
    """Invites from before a restart are shown again, but are not spoken again."""
    await host.shared(Tracker).update_all()
    for meeting in await host.shared(MeetingStore).open_meetings():
        if meeting.status == "invited":
            host.shared(Invites).present(meeting, aloud=False)


async def _follow(host: Host, event: Event) -> None:
    store = host.shared(MeetingStore)
    match event:
        case events.Invited(session_id, meeting_id):
            if (meeting := await store.meeting(session_id, meeting_id)).status == "invited":
                host.shared(Invites).present(meeting, aloud=True)
        case events.Started(session_id, meeting_id):
            if (meeting := await store.meeting(session_id, meeting_id)).status == "active":
                host.shared(Answers).sketch(meeting)
                host.shared(VoiceMeetings).seat(meeting)
        case events.Said(_, meeting_id, "user", text) if wording.asks_to_pause(text):
            host.shared(VoiceMeetings).unseat(meeting_id)
        case events.Ended(session_id, meeting_id):
            host.shared(Answers).abandon(session_id, meeting_id)
        case ThemeChanged() | BoardChanged():
            await host.shared(CanvasEditor).refresh()
