"""With every plugin on, the room, a BOX-3, an invite and a call get in each other's way."""

import time

import pytest

from roomtone.testing import VirtualRoom, serve_http
from roomtone.testing.process import RunningAssistant
from tests.plugins.meet.standin import far_end, stand_in
from tests.rigs.board import Board, wait_for
from tests.rigs.servers import chat_answer

pytestmark = pytest.mark.real

SHOWN_FOR = 3
"""Seconds. The board ignores a touch until it has shown a card for a moment."""
STORY = "The keeper climbed the stairs every evening. He lit the great lamp, and watched the ships."


@pytest.fixture(scope="module")
def everything(require, tmp_path_factory):
    for program in ("pulseaudio", "micropython", "chromium"):
        require(program)
    with (
        VirtualRoom() as room,
        Board(tmp_path_factory.mktemp("all")) as board,
        serve_http(chat_answer(STORY)) as model,
        RunningAssistant(
            f"box.port={board.port}",
            *("llm.provider=openai", f"llm.base_url={model.url}"),
            env=room.env | {"DISPLAY": "", "WAYLAND_DISPLAY": ""},
        ) as assistant,
    ):
        assistant.expect("ready", timeout=500)
        wait_for(lambda: assistant.named("box"))
        yield room, board, assistant
        assert [event for event in assistant.named("health") if event["state"] == "failed"] == []


def test_an_invite_and_an_unplugged_board_leave_a_reply_whole(everything, lines):
    room, board, assistant = everything
    since = assistant.skip()
    room.say(lines["question"])
    assistant.expect("reply")
    assistant.post("sessions/desk/meetings/invite", meetingTypeId="buddy-agent")
    board.unplug()
    assert assistant.expect("spoken")["text"] == STORY
    assert "Buddy" in assistant.expect("spoken")["text"]
    board.plug_in()
    wait_for(lambda: [box["connected"] for box in assistant.named("box", since)] == [False, True])

    time.sleep(SHOWN_FOR)
    board.tap(80, 205)
    assistant.expect("meeting_declined")


def test_a_timer_in_a_call_rings_on_screen_and_then_the_room_is_back(everything, lines):
    room, board, assistant = everything
    with stand_in() as meeting, far_end(f"{meeting.url}/far.html"):
        assert assistant.command("meet", "join", meeting.url, "--owner", "Ada").returncode == 0
        since, quiet_from = assistant.skip(), room.now
        assistant.command("ask", "set a timer for one second")
        wait_for(lambda: any(card["kind"] == "ringing" for card in assistant.named("card", since)))

        def status():
            result = assistant.command("status")
            assert result.returncode == 0
            return result.stdout

        time.sleep(SHOWN_FOR)
        assert "done" in status()
        board.tap()
        wait_for(lambda: "done" not in status())
        assert assistant.command("meet", "leave").returncode == 0
    assert not room.played(quiet_from).samples.any()
    assistant.skip()
    room.say(lines["time"])
    assert assistant.expect("spoken")["text"].startswith("It's")
