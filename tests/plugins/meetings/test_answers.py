import json

import pytest
import trio

from roomtone import RoomtoneError
from roomtone_plugins.meetings import model_output
from roomtone_plugins.meetings.canvases.documents import Design, Element

DRAFT = json.dumps({"title": "Dice", "markdown": "# Dice", "suggestions": []})


@pytest.fixture
async def meeting(site):
    await site.begin(audience="Kid", meeting_team=[{"id": "doc-agent", "persona": "You rhyme."}])
    failure = {"name": "test_pair", "status": "failed", "message": "assert 8 == 16"}
    await site.event("task_completed", 1)
    await site.event("task_completed", 2, tests=[failure])
    await site.post(f"{await site.latest()}/accept")
    await trio.sleep(1)
    site.calls.clear()
    return await site.latest()


async def test_chat_and_canvas_go_side_by_side_and_both_know_the_build(site, meeting):
    site.chat.will_compose([5, "Here it is."])
    site.canvas.will_compose([5, DRAFT])
    now = await site.tell(meeting, "Write it up.")
    assert (now["messages"][-1]["content"], now["canvas"]["title"]) == ("Here it is.", "Dice")
    assert {call["tokens"] for call in site.calls} == {300, 4096}
    assert abs(site.calls[0]["at"] - site.calls[1]["at"]) < 1
    for brief in (site.chat.briefs[-1], site.canvas.briefs[-1]):
        known = (
            "dice game",
            "meeting: Write the scoring",
            "Publish it",
            "8 == 16",
            "child",
            "rhyme",
        )
        assert [fact for fact in known if fact not in brief[0].text] == []


@pytest.mark.parametrize(
    "fault", [[RoomtoneError("Down.")], [46, "Late."], [DRAFT], [ValueError()]]
)
async def test_when_chat_fails_there_is_fallback_text_and_still_a_canvas(site, meeting, fault):
    site.chat.will_compose(fault)
    site.canvas.will_compose(DRAFT)
    now = await site.tell(meeting, "Write it up.")
    assert now["messages"][-1]["content"].startswith("Oops")
    assert now["canvas"]["title"] == "Dice"


@pytest.mark.parametrize(
    "fault", [[RoomtoneError("Down.")], [46, DRAFT], [DRAFT[:-9]], ['{"title": 7}'], ["[]"]]
)
async def test_when_the_canvas_fails_chat_goes_on_and_the_last_good_one_stays(site, meeting, fault):
    good = (await site.get(meeting))["canvas"]
    site.canvas.will_compose(fault)
    now = await site.tell(meeting, "Write it up.")
    assert (now["messages"][-1]["content"], now["canvas"]) == ("Unscripted.", good)


def test_raw_newlines_and_a_code_fence_do_not_lose_a_canvas():
    answer = 'Sure!\n```json\n{"markdown": "a\nb", "health": 100}\n```'
    assert model_output.fields_in(answer, {"properties": {"markdown": {}}}) == {"markdown": "a\nb"}


@pytest.mark.parametrize("extra", [DRAFT, DRAFT[:-9], f"[{DRAFT}]", f"```json\n{DRAFT}\n```"])
def test_chat_never_shows_json(extra):
    assert model_output.prose(f"Use {{braces}} [here]. {extra}", 300) == "Use {braces} [here]."


def test_chat_shows_no_markup_and_no_sentence_that_the_limit_cut_off():
    assert model_output.prose("# Dice\nThey **roll**. Then we", 300) == "Dice\nThey roll. Then we"
    assert model_output.prose("# Dice\nThey **roll**. Then we", 8) == "Dice\nThey roll."


async def test_an_edit_made_during_a_model_call_is_kept(site, meeting):
    site.canvas.will_compose([5, DRAFT])
    await site.post(f"{meeting}/message", content="Write it up.")
    await trio.sleep(1)
    await site.edit(meeting, markdown="My own words")
    await trio.sleep(5)
    canvas = (await site.get(meeting))["canvas"]
    assert (canvas["title"], canvas["markdown"]) == ("Dice", "My own words")


async def test_a_document_too_long_to_show_the_model_is_not_replaced_by_it(site, meeting):
    await site.edit(meeting, markdown=(book := "word " * 10_000))
    site.canvas.will_compose(DRAFT)
    assert (await site.tell(meeting, "Write it up."))["canvas"]["markdown"] == book
    assert sum(len(message.text) for message in site.canvas.briefs[-1]) < 32_000


async def test_a_slow_answer_does_not_arrive_after_a_newer_one(site, meeting):
    site.chat.will_compose([5, "Old."], "New.")
    await site.post(f"{meeting}/message", content="One")
    await trio.sleep(1)
    await site.tell(meeting, "Two")
    await trio.sleep(5)
    assert site.assistant.named("meeting_message")[-1]["content"] == "New."
    assert site.chat.briefs[-1][-1].text == "One\nTwo"


async def test_the_embedded_model_chats_first_has_longer_and_keeps_off_edits(site, meeting):
    site.assistant.model.embedded = True
    await site.edit(meeting, title="Mine")
    site.chat.will_compose([50, "Here it is."])
    site.canvas.will_compose(DRAFT)
    now = await site.tell(meeting, "Write it up.")
    chat, canvas = site.calls
    assert canvas["at"] - chat["at"] > 50
    assert canvas["schema"]["properties"]["markdown"]["maxLength"] == model_output.SMALL_TEXT
    assert (now["messages"][-1]["content"], now["canvas"]["title"]) == ("Here it is.", "Mine")


async def test_a_document_of_2300_characters_is_edited_by_a_model_with_a_small_context(
    site, meeting
):
    site.assistant.model.context_tokens = 4096
    await site.edit(meeting, markdown="word " * 460)
    site.canvas.will_compose(DRAFT)
    now = await site.tell(meeting, "Shorten it.")
    assert (now["canvas"]["markdown"], now["notice"]) == ("# Dice", "")


@pytest.mark.parametrize(
    ("embedded", "words", "reason"), [(False, 5000, "too long"), (True, 9, "your edits")]
)
async def test_a_document_that_the_model_may_not_edit_is_not_left_in_silence(
    site, meeting, embedded, words, reason
):
    site.assistant.model.embedded = embedded
    await site.edit(meeting, markdown="word " * words)
    site.canvas.will_compose(DRAFT)
    notice = (await site.tell(meeting, "Shorten it."))["notice"]
    assert notice.startswith("Scribe cannot change the markdown, because ")
    assert reason in notice
    assert site.assistant.texts("notice")[-1] == notice
    assert "Only the user can change the markdown." in site.chat.briefs[-1][0].text


async def test_a_model_that_fails_on_the_first_canvas_is_reported_until_it_succeeds(site):
    await site.begin()
    site.canvas.will_compose([RoomtoneError("It is down.")], DRAFT)
    meeting = await site.meet()
    notices = [(await site.get(meeting))["notice"], *site.assistant.texts("notice")]
    assert notices == ["Buddy could not update the canvas. It is down."] * 2
    assert (await site.tell(meeting, "Try again."))["notice"] == ""


@pytest.mark.parametrize(
    ("canvas", "update", "field", "left", "named"),
    [
        ("design-preview", {"background": "navy"}, "background", "#1a1a2e", "background"),
        ("design-preview", {"palette": ["red", "#000000"]}, "palette", ["#000000"], "palette 1"),
        ("design-preview", {"palette": ["red"]}, "palette", Design().palette, "palette 1"),
        (
            "design-preview",
            {"elements": [{"name": "Die", "color": "gold"}]},
            "elements",
            [Element(name="Die").model_dump()],
            "elements 1 color",
        ),
        (
            "launch-pad",
            {"colors": {"text": "#000000", "accent": 7}},
            "colors",
            {"background": "#1a1a2e", "text": "#000000", "accent": "#ffb703"},
            "colors accent",
        ),
    ],
)
async def test_one_bad_colour_loses_no_other_part(site, canvas, update, field, left, named):
    await site.begin()
    site.canvas.will_compose(json.dumps({"description": "Kept", **update}))
    now = await site.get(await site.meet(canvas=canvas))
    assert (now["canvas"]["description"], now["canvas"][field]) == ("Kept", left)
    assert now["notice"].endswith(f"was left out: {named}.")


async def test_save_it_typed_in_the_chat_saves_and_asks_before_it_replaces(site, meeting):
    async def answer_to(text):
        return (await site.tell(meeting, text))["messages"][-1]["content"]

    saved = site.workspace / "docs/a-dice-game.md"
    assert await answer_to("save it") == "It's saved in the workspace."
    saved.write_text("Mine")
    assert 'Say "replace it"' in await answer_to("Save it, please.")
    assert saved.read_text() == "Mine"
    await answer_to("Replace it")
    assert saved.read_text().startswith("# A dice game")
    assert not site.calls


async def test_pause_typed_in_the_chat_gives_the_room_back(site, meeting):
    assert site.cards("meeting")
    await site.tell(meeting, "pause the meeting")
    await site.assistant.until(lambda: not site.cards("meeting"), within=1)
    assert not site.calls
