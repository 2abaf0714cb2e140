"""What plugins may do with the room: announce, ask, hold it, take it over, and show cards."""

from datetime import datetime
from functools import partial

import pytest
import trio

from roomtone import Card, ConflictError, Host


@pytest.fixture
def host(assistant):
    return Host(assistant.app, "test")


def in_background(assistant, job, *arguments):
    results = []

    async def run():
        results.append(await job(*arguments))

    assistant.nursery.start_soon(run)
    return results


async def test_a_notice_does_not_talk_over_a_request(assistant, host):
    assistant.device.queue_speech("Jarvis, set a timer for five minutes")
    await trio.sleep(0.5)
    await host.say("The washing is done.")
    assert assistant.texts("spoken") == ["Timer set for 5 minutes.", "The washing is done."]


async def test_a_television_does_not_hold_a_notice_for_ever(assistant, host):
    assistant.device.queue_speech("and then the weather turned " * 25)
    await trio.sleep(1)
    assert (await host.say("The washing is done.", expires_in=15)).finished


@pytest.mark.parametrize(
    ("said", "answer"), [("Yes please.", True), ("No.", False), ("What time is it?", None)]
)
async def test_only_a_yes_or_no_answers_a_question(assistant, host, said, answer):
    results = in_background(assistant, host.ask_yes_or_no, "Shall we meet?")
    await assistant.until(lambda: assistant.texts("spoken"))
    await assistant.hear(said, then=3)
    assert results == [answer]
    assert bool(assistant.calls()) == (answer is None)


async def test_a_lone_spoken_yes_does_not_settle_a_risky_question(assistant, host):
    results = in_background(assistant, partial(host.ask_yes_or_no, risky=True), "Send it?")
    await assistant.until(lambda: assistant.texts("spoken"))
    await assistant.hear("Yes.", then=4)
    assert (results, assistant.texts("spoken")[-1]) == ([], "Say go ahead, or cancel.")
    await assistant.hear("Go ahead.", then=2)
    assert results == [True]


async def test_an_unanswered_question_does_not_swallow_a_later_request(assistant, host):
    assert await host.ask("Which room?") is None
    assert await assistant.exchange("Jarvis, why is that?") == "Unscripted."


async def test_a_held_room_ignores_speech_and_keeps_announcements_for_later(assistant, host):
    with host.hold_room():
        in_background(assistant, host.say, "The washing is done.")
        await assistant.hear("Jarvis, what time is it?", then=90)
        assert assistant.state == "held"
        assert not assistant.named("heard") + assistant.named("spoken")
    await assistant.until(lambda: assistant.texts("spoken") == ["The washing is done."])


async def test_a_timer_that_is_ringing_when_a_call_begins_falls_silent(assistant, host):
    await assistant.typed.ask("set a timer for 2 seconds")
    await assistant.until(lambda: assistant.device.sounding)
    with host.hold_room():
        await trio.sleep(1)
        assert not assistant.device.sounding
    await assistant.until(lambda: assistant.device.sounding)


async def test_in_a_held_room_a_timer_rings_only_on_screen_until_escape(assistant, host):
    def kinds():
        return [card.kind for card in assistant.status.cards.values()]

    await assistant.typed.ask("set a timer for 5 seconds")
    with host.hold_room():
        await assistant.until(lambda: kinds() == ["timer"])
        await assistant.until(lambda: kinds() == ["ringing"])
        await assistant.controls.stop("escape")
        await assistant.until(lambda: not kinds())
    await trio.sleep(5)
    assert not kinds()
    assert not assistant.device.seconds_played


@pytest.mark.parametrize(("hour", "held"), [(23, True), (3, True), (7, False), (21, False)])
async def test_quiet_hours_hold_notices_but_not_timers(start, wall, hour, held):
    wall.set(datetime(2026, 3, 2, hour, 30))
    async with start("quiet.start=22:00", "quiet.end=7:00") as assistant:
        assert (await Host(assistant.app, "test").say("News.", expires_in=5)).finished != held
        await assistant.typed.ask("set a timer for 2 seconds")
        await assistant.until(lambda: "done" in assistant.status.caption)


async def test_a_borrowed_room_keeps_its_intents_and_gets_its_brain_back(assistant, host):
    class Agent:
        async def respond(self, turn):
            turn.character = 2
            await turn.say("Agent here.")

    with host.take_over_room(Agent()):
        assert await assistant.exchange("Jarvis, who is there?") == "Agent here."
        assert assistant.voice.characters[assistant.voice.texts.index("Agent here.")] == 2
        assert (await assistant.exchange("Jarvis, what time is it?")).startswith("It's")
    assert await assistant.exchange("Jarvis, who is there?") == "Unscripted."


async def test_a_card_takes_only_its_first_answer(assistant, host):
    with host.show(Card("invite", "Meet?", choices=("Yes", "No"))) as showing:
        (key,) = assistant.status.cards
        await assistant.controls.choose(key, "No")
        with pytest.raises(ConflictError):
            await assistant.controls.choose(key, "Yes")
        assert await showing.choice() == "No"
    assert not assistant.status.cards


async def test_software_cannot_lift_a_latched_mute(assistant, host):
    await assistant.controls.mute(True)
    with host.latch_mute("Press the button."), pytest.raises(ConflictError, match="button"):
        await assistant.controls.mute(False)
    assert assistant.state == "muted"


async def test_a_summons_takes_a_request_without_the_name_unless_muted(assistant):
    await assistant.controls.mute(True)
    await assistant.controls.summon()
    assert not assistant.named("wake")
    await assistant.controls.mute(False)
    await assistant.controls.summon()
    await trio.sleep(1)
    assert (await assistant.exchange("What time is it?")).startswith("It's")


async def test_on_a_full_disk_a_mute_succeeds_and_says_that_it_may_not_last(assistant, full_disk):
    full_disk(assistant)
    status = (await assistant.api.post("mute")).raise_for_status().json()
    assert status["state"] == "muted"
    assert "restart" in status["problems"]["mute"]
