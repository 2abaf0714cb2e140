"""Sentences that the user teaches it."""

import pytest

from roomtone import Host, Venue
from roomtone.understanding import lessons

TIMER = "set a timer for twelve minutes"
TIMER_CALL = ("set_timer", {"seconds": 720})


async def teach(assistant, sentence, meaning, route="lessons"):
    return await assistant.api.post(route, json={"sentence": sentence, "meaning": meaning})


async def taught(assistant):
    return [lesson["sentence"] for lesson in (await assistant.api.get("lessons")).json()]


async def test_it_holds_after_a_restart_spoken_or_typed_however_it_is_written(start):
    async with start() as assistant:
        await teach(assistant, "Jarvis, it's Crêpe-time 2!", TIMER)
    typed = ["ITS CREPE TIME 2", "um, it\u2019s  crêpe time two, please"]
    async with start() as assistant:
        await assistant.exchange("Jarvis, it's crepe time two.")
        for text in typed:
            await assistant.typed.ask(text)
        await assistant.typed.ask("it's crepe time 3")
    assert assistant.calls() == [TIMER_CALL] * 3
    assert assistant.texts("heard")[1:3] == typed
    assert assistant.texts("understood")[:4] == [TIMER] * 3 + [""]


async def test_checking_shows_the_call_and_neither_runs_nor_keeps_it(assistant):
    shown = (await teach(assistant, "pizza time", TIMER, "lessons/check")).json()
    assert [(call["name"], call["arguments"]) for call in shown["calls"]] == [TIMER_CALL]
    assert (assistant.calls(), await taught(assistant)) == ([], [])


async def test_what_cannot_be_taught_is_refused_with_the_reason(assistant, monkeypatch):
    monkeypatch.setattr(lessons, "MOST_LESSONS", 1)
    await teach(assistant, "pizza time", TIMER)
    for sentence, meaning, reason in [
        *((word, TIMER, "keep their meaning") for word in ("Stop!", "yes", "um, no", "go ahead")),
        ("make it so", "go ahead", "keep their meaning"),
        ("zap", "flibber the wug", "No skill is sure"),
        ("zap", "Pizza time!", "itself taught"),
        ("What time is it?", "what time is it", "the same"),
        ("?!", TIMER, "need some words"),
        ("zap " * 76, TIMER, "limit of 300"),
        ("zap", TIMER, "Remove some first"),
    ]:
        refusal = await teach(assistant, sentence, meaning)
        assert (refusal.status_code, reason in refusal.json()["detail"]) == (422, True), sentence
    assert await taught(assistant) == ["pizza time"]


async def test_teaching_a_sentence_again_replaces_it_and_removing_it_ends_it(assistant):
    await teach(assistant, "pizza time", "what time is it")
    lesson = (await teach(assistant, "Pizza time.", TIMER)).json()
    assert await taught(assistant) == ["Pizza time."]
    await assistant.typed.ask("pizza time")
    await assistant.api.delete(f"lessons/{lesson['id']}")
    await assistant.typed.ask("pizza time")
    assert assistant.calls() == [TIMER_CALL]
    assert assistant.named("erased")
    assert (await assistant.api.delete(f"lessons/{lesson['id']}")).status_code == 404


async def test_one_lesson_never_leads_to_another(assistant):
    await teach(assistant, "pizza time", TIMER)
    await teach(assistant, TIMER, "flip a coin")
    await assistant.typed.ask("pizza time")
    assert assistant.calls() == [TIMER_CALL]


async def test_the_meaning_can_be_corrected_as_if_it_had_been_said(assistant):
    await teach(assistant, "pizza time", TIMER)
    await assistant.typed.ask("pizza time")
    assert "15 minutes" in await assistant.typed.ask("no, make that fifteen")


async def test_it_is_confirmed_as_any_request_is_and_takes_no_yes(assistant):
    await teach(assistant, "blank slate", "wipe your memory")
    await teach(assistant, "yes forget everything", TIMER)
    await teach(assistant, "s top", TIMER)
    assert "Shall I forget everything" in await assistant.typed.ask("blank slate")
    assert await assistant.typed.ask("yes forget everything") == "All forgotten."
    await assistant.typed.ask("stop")
    assert TIMER_CALL not in assistant.calls()


async def test_an_answer_to_an_open_question_is_taken_as_it_was_said(assistant):
    await teach(assistant, "coffee", TIMER)
    await assistant.typed.ask("add something to the shopping list")
    assert "Added coffee" in await assistant.typed.ask("coffee")
    assert await assistant.typed.ask("set a timer") == "For how long?"
    assert "12 minutes" in await assistant.typed.ask("coffee")


async def test_it_applies_neither_to_a_guest_nor_in_public(assistant):
    await teach(assistant, "zap", "flip a coin")
    call = Host(assistant.app, "test").open_conversation("call", venue=Venue(public=True))
    await assistant.typed.ask("zap", guest=True)
    await call.ask("zap")
    assert assistant.calls() == []


@pytest.mark.parametrize(
    ("kept", "deleted"),
    [("remember that", "wipe your memory"), ("make a note that", "delete all my notes")],
)
async def test_a_lesson_that_repeats_what_is_forgotten_goes_too(start, home, kept, deleted):
    async with start() as assistant:
        await teach(assistant, "jot it", "add door code 4711 to the packing list")
        await teach(assistant, "door duty", TIMER)
        for text in (f"{kept} the door code is 4711", f"{kept} the van is red", deleted, "yes"):
            await assistant.typed.ask(text)
        assert await taught(assistant) == ["door duty"]
        assert "taught sentence" in assistant.texts("notice")[0]
        assert not any(b"4711" in file.read_bytes() for file in home.glob("roomtone.db*"))
