from pathlib import Path

import pytest

from roomtone import MisuseError
from roomtone_plugins.meet.landmarks import Landmarks
from roomtone_plugins.meet.links import in_english, meeting_link
from roomtone_plugins.meet.navigator import EnterName, Navigator, Phase
from roomtone_plugins.meet.outcomes import CallOverError, Outcome
from roomtone_plugins.meet.view import Control, View
from tests.plugins.meet.meeting import controls, tiles

MARKS = Landmarks.load(Path(__file__).parent)
GREEN_ROOM = View(controls("Ask to join"), "Ready to join? Sign in", name="Jarvis")
LOBBY = View(controls("Leave call", "Return to home screen"), "Asking to be let in...")
CALL = View(controls("Turn off captions", "Leave call"), tiles=tiles("Jarvis", "Ada"), rows=[])
PREVIEW = View(controls("Turn off microphone"), "Ready to join?", tiles=tiles("Jarvis"))


class Flight:
    def __init__(self, marks=MARKS):
        self.navigator, self.now = Navigator(marks, "Jarvis", 0), 0

    def over(self, *views, seconds=1, **options):
        """The labels that it presses."""
        steps = []
        for view in views:
            for _ in range(seconds):
                self.now += 1
                steps.append(self.navigator.steer(view, self.now, **options))
        return [step.label if isinstance(step, Control) else step for step in steps if step]


def outcome(*views, seconds=1):
    with pytest.raises(CallOverError) as over:
        Flight().over(*views, seconds=seconds)
    return over.value.outcome


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (View(text="You can't join this meeting. Someone denied your request to join"), "denied"),
        (View(text="Asking to be let in. Someone DENIED your request to join"), "denied"),
        (View(text="No one responded to your request to join the call"), "unanswered"),
        (View(text="You can\u2019t join  this video call"), "blocked"),
        (View(text="Are you a robot?", captcha=True), "blocked"),
        (View(text="Sign in to continue", headings=["Sign in"]), "sign_in_required"),
        (View(text="Check your meeting code"), "bad_link"),
    ],
)
def test_a_refusal_is_reported_as_itself(page, expected):
    assert outcome(GREEN_ROOM, LOBBY, page) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (View(controls("Rejoin"), "You\u2019ve been removed from the meeting"), "removed"),
        (View(controls("Return to home screen"), "You were removed from the meeting"), "removed"),
        (View(text="Your host ended the meeting for everyone"), "ended"),
        (View(controls("Return to home screen")), "ended"),
        (View(text="You left the meeting"), "left"),
        (View(headings=["You've been removed"], tiles=tiles("Ada")), "removed"),
    ],
)
def test_the_end_of_a_call_is_reported_as_itself(page, expected):
    assert outcome(CALL, page) == expected


def test_a_black_page_after_asking_is_a_block_and_not_a_denial():
    assert outcome(GREEN_ROOM, View(), seconds=12) is Outcome.BLOCKED


def test_no_page_is_waited_on_for_ever():
    assert outcome(LOBBY, seconds=700) is Outcome.UNANSWERED
    assert outcome(View(controls("Teilnehmen"), "Bereit?"), seconds=50) is Outcome.UNRECOGNISED
    assert outcome(GREEN_ROOM, seconds=60) is Outcome.UNRECOGNISED
    assert outcome(CALL, View(text="Something else"), seconds=50) is Outcome.UNRECOGNISED


@pytest.mark.parametrize(
    "page",
    [
        LOBBY,
        View(controls("Leave call", "Turn off captions"), LOBBY.text, tiles=tiles("Jarvis")),
        View(controls("Join now"), tiles=tiles("Jarvis")),
        View(controls("Leave call")),
        PREVIEW,
        View(controls("Leave call"), tiles=PREVIEW.tiles),
        View(controls("Turn on captions"), tiles=PREVIEW.tiles),
        View(tiles=tiles("You"), name=""),  # The button to join is disabled until there is a name.
        View(text="Please wait until a meeting host admits you to the call", tiles=tiles("Jarvis")),
    ],
)
def test_the_lobby_is_not_taken_for_the_call(page):
    flight = Flight()
    flight.over(page)
    assert flight.navigator.phase is not Phase.IN_CALL


def test_a_lobby_with_a_preview_and_an_unknown_join_button_is_unrecognised():
    lobby = View(controls("Knock", "Turn off camera"), tiles=PREVIEW.tiles)
    assert outcome(lobby, seconds=50) is Outcome.UNRECOGNISED


def test_being_left_alone_with_the_lobbys_words_in_the_chat_is_not_waiting():
    flight = Flight()
    flight.over(*(View(CALL.controls, LOBBY.text, tiles=t) for t in (CALL.tiles, PREVIEW.tiles)))
    assert flight.navigator.phase is Phase.IN_CALL


def test_an_ending_in_unknown_words_is_quoted_and_not_put_down_to_the_host():
    with pytest.raises(CallOverError, match=r'^The call ended\. Meet says "Time is up"\.$'):
        Flight().over(CALL, View(controls("Rejoin"), headings=["Time is up"]))


def test_the_lobbys_words_left_behind_do_not_hide_the_call():
    flight = Flight()
    flight.over(LOBBY, View(CALL.controls, LOBBY.text, tiles=CALL.tiles))
    assert flight.navigator.phase is Phase.IN_CALL


def test_words_in_the_chat_or_a_brief_redraw_do_not_end_a_live_call():
    flight, chat = Flight(), View(CALL.controls, "Eve: You've been removed", tiles=CALL.tiles)
    flight.over(CALL, chat, View(), CALL, seconds=20)
    assert flight.navigator.phase is Phase.IN_CALL


def test_it_is_named_seen_and_heard_before_it_asks():
    labels = ["Ask to join", "Turn on camera", "Turn on microphone (ctrl + d)", "Got it"]
    pages = [View(controls(*labels[:count]), name="Old name") for count in (4, 3, 2, 1)]
    assert Flight().over(*pages, GREEN_ROOM) == [*labels[:0:-1], EnterName(), "Ask to join"]


def test_nothing_is_turned_off_or_taken_over_whatever_the_user_lists():
    labels = ("Turn off microphone", "Switch here", "Other ways to join")
    page = View([*controls(*labels), Control(9, "Turn off camera", "Turn on camera")])
    assert Flight(MARKS.model_copy(update={"join": labels})).over(page, seconds=5) == []


def test_a_toggle_whose_label_is_slow_to_change_is_not_pressed_back_off():
    assert len(Flight().over(View(controls("Turn on microphone")), seconds=3)) == 1


def test_captions_are_turned_on_through_their_menu_and_again_if_they_go_off():
    menu = View(controls("Captions and translation"), rows=[])
    opened = View(controls("Captions and translation", "Turn on captions"), rows=[])
    assert Flight().over(menu, opened, *[menu] * 9, opened) == [
        "Captions and translation",
        *["Turn on captions"] * 2,
    ]


@pytest.mark.parametrize("were_on", [False, True])
def test_the_captions_popup_is_closed_again_and_then_left_alone(were_on):
    flight, is_open, are_on, pressed = Flight(), False, were_on, []
    for _ in range(30):
        toggle = ["Turn off live captions" if are_on else "Turn on captions"] * is_open
        page = View(controls("Captions and translation", *toggle), rows=[] if are_on else None)
        pressed += (step := flight.over(page))
        is_open ^= step == ["Captions and translation"]
        are_on |= step == ["Turn on captions"]
    assert (are_on, is_open, pressed.count("Captions and translation")) == (True, False, 2)


@pytest.mark.parametrize(
    ("notice", "told"),
    [
        ("Your meeting code has expired. Create a new meeting.", "has expired, so ask the host"),
        ("The meeting code you entered doesn\u2019t work", "no meeting at that link"),
        ("There is a problem connecting to this video call", "a problem connecting"),
    ],
)
def test_a_refusal_is_told_at_once_with_its_cause(notice, told):
    with pytest.raises(CallOverError, match=told):
        Flight().over(View(controls("Return to home screen"), notice))


def test_a_hosts_mute_holds_until_it_has_something_to_say():
    flight, muted = Flight(), View(controls("Turn on microphone"), tiles=tiles("Ada"))
    assert flight.over(CALL, muted, seconds=20) == []
    assert flight.over(muted, is_replying=True) == ["Turn on microphone"]


def test_a_users_file_replaces_only_the_keys_that_it_has(home):
    (home / "meet.toml").write_bytes(b'\xef\xbb\xbfJOIN = " Teilnehmen "\r\nName-Field = "#n"\r\n')
    marks = Landmarks.load(home)
    assert Flight(marks).over(View(controls("Ask to join", "teilnehmen"))) == ["teilnehmen"]
    assert (marks.name_field, marks.denied) == ("#n", MARKS.denied)


@pytest.mark.parametrize(
    ("line", "cause"), [('joins = "x"', "Use join"), ('denied = [""]', "denied")]
)
def test_a_mistake_in_that_file_is_named(home, line, cause):
    (home / "meet.toml").write_text(line)
    with pytest.raises(MisuseError, match=cause):
        Landmarks.load(home)


def test_the_packaged_file_leaves_no_landmark_out():
    assert all(value for _, value in MARKS)


@pytest.mark.parametrize(
    "pasted",
    [
        "abc-defg-hij",
        " Meet.Google.com/ABC-DEFG-HIJ/ \n",
        "<https://meet.google.com/meet/abc-defg-hij?authuser=1&hl=de#x>",
    ],
)
def test_a_link_works_as_it_is_pasted(pasted):
    assert in_english(meeting_link(pasted)) == "https://meet.google.com/abc-defg-hij?hl=en"


@pytest.mark.parametrize(
    "link",
    [
        "",
        "https://meet.google.com/",
        "https://meet.google.com.example/abc-defg-hij",
        "https://meet.google.com@other.example/abc-defg-hij",
        "http://127.0.0.1\\@other.example/",
        "http://other.example\\@127.0.0.1/",
        "file:///notes.html",
        "http://[",
        "--show",
    ],
)
def test_any_other_link_is_refused(link):
    with pytest.raises(MisuseError, match="not a Meet link"):
        meeting_link(link)
