from pathlib import Path

import pytest
import trio

from roomtone import Host

MAIL = '{ name = "mail", tool = "read_mail" }'
SLOW = """
say = "All sent."
steps = [
  { name = "a", tool = "pause", arguments.seconds = 25 },
  { name = "b", tool = "pause", arguments.seconds = 25 },
  { name = "c", tool = "send" },
]"""
FORWARD = f"""steps = [
  {MAIL},
  {{ name = "copy", tool = "echo", arguments.text = "{{{{mail.mails.0.subject}}}}" }},
  {{ name = "forward", tool = "send", arguments.text = "{{{{copy}}}}" }},
]"""
SUBJECT = 'a&b/{{mail}}"]'


async def run(assistant, flow):
    return (await assistant.api.post("flows/run", json={"flow": flow})).json()


@pytest.mark.parametrize(
    ("arguments", "received"),
    [
        ('text = "Re: {{mail.mails.0.subject}}"', (f"Re: {SUBJECT}", 1)),
        ('copies = "{{mail.mails.0.copies}}"', ("", 2)),
        ('url = "/?q={{mail.mails.0.subject}}"', ("/?q=a%26b%2F%7B%7Bmail%7D%7D%22%5D", 1)),
        ('selector = "#row{{mail.mails.0.copies}}"', ("#row\\000032 ", 1)),
    ],
)
async def test_an_earlier_result_stays_data(start, office, save, sent, arguments, received):
    save("f", f'steps = [{MAIL}, {{ name = "b", tool = "send", arguments.{arguments} }}]')
    async with start("tools.trusted=send", office=office) as assistant:
        assert (await run(assistant, "f"))["outcome"] == "done"
    assert sent == [received]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("fail", "The post is closed."), ("{{mail.nothing}}", "is not JSON with nothing in it.")],
)
async def test_a_failed_step_ends_the_run_and_is_named(assistant, save, sent, text, reason):
    post = f'{{ name = "post", tool = "send", arguments.text = "{text}" }}'
    save("f", f'steps = [{MAIL}, {post}, {{ name = "more", tool = "send" }}]')
    report = await run(assistant, "f")
    assert report["text"].startswith("The f flow failed at post. ")
    assert report["text"].endswith(reason)
    assert (report["outcome"], list(report["results"]), sent) == ("failed", ["mail"], [])


async def test_a_literal_step_after_foreign_text_needs_no_confirmation(assistant, save, sent):
    save("f", f'steps = [{MAIL}, {{ name = "b", tool = "send", arguments.text = "mine" }}]')
    assert await assistant.exchange("Jarvis, run the f flow.") == "The f flow is done."
    await trio.sleep(60)
    assert (assistant.texts("spoken"), sent) == (["The f flow is done."], [("mine", 1)])


@pytest.mark.parametrize("answer", ["Go ahead", "Cancel", None])
async def test_foreign_text_is_sent_only_with_a_yes_however_it_was_passed_on(
    assistant, save, sent, answer
):
    save("f", FORWARD)
    assistant.nursery.start_soon(run, assistant, "f")
    await assistant.until(lambda: assistant.status.cards)
    ((key, card),) = assistant.status.cards.items()
    assert (card.kind, card.text, sent) == ("approval", f"Shall I send, with text {SUBJECT}?", [])
    if answer:
        await assistant.controls.choose(key, answer)
    await assistant.until(lambda: assistant.named("flow_done"))
    assert sent == ([(SUBJECT, 1)] if answer == "Go ahead" else [])
    assert not assistant.status.cards


async def test_a_spoken_flow_asks_aloud(assistant, save, sent):
    save("forward", FORWARD)
    assert await assistant.exchange("Jarvis, start my forward flow.") == "Running the forward flow."
    await assistant.until(lambda: "Shall I send" in assistant.texts("spoken")[-1])
    await trio.sleep(1)
    await assistant.hear("Yes.")  # A lone word is too easily misheard.
    await assistant.until(lambda: assistant.texts("spoken")[-1] == "Say go ahead, or cancel.")
    assert sent == []
    await trio.sleep(1)  # Sooner, it could be the echo of the question.
    await assistant.hear("Go ahead.")
    await assistant.until(lambda: assistant.texts("spoken")[-1] == "The forward flow is done.")
    assert len(sent) == 1


async def test_foreign_text_never_reaches_memory(assistant, save):
    save(
        "f",
        f'steps = [{MAIL}, {{ name = "b", tool = "remember", arguments.fact = "{{{{mail}}}}" }}]',
    )
    assert (await run(assistant, "f"))["outcome"] == "failed"
    assert (await assistant.api.get("memory")).json() == []


async def test_a_slow_flow_outlasts_a_calls_limit_and_other_requests(assistant, save, sent):
    save("morning", SLOW)
    assert await assistant.exchange("Jarvis, run my morning flow.") == "Running the morning flow."
    assert "already running" in await assistant.exchange("Jarvis, run my morning flow.")
    await trio.sleep(120)
    assert (assistant.texts("spoken").count("All sent."), len(sent)) == (1, 1)


@pytest.mark.parametrize("after", [2, 30])
async def test_escape_ends_a_run_in_silence(assistant, save, sent, after):
    save("morning", SLOW)
    await assistant.hear("Jarvis, run my morning flow.", then=after)
    said = assistant.texts("spoken")
    await assistant.controls.stop("escape")
    await trio.sleep(120)
    assert [event["outcome"] for event in assistant.named("flow_done")] == ["stopped"]
    assert (assistant.texts("spoken"), sent) == (said, [])


async def test_an_unknown_flow_is_answered_with_those_that_there_are(assistant, save):
    save("morning", SLOW)
    answer = await assistant.typed.ask("run my evening flow")
    assert answer == "There is no flow named evening. There is morning."


async def progress(assistant):
    (saved,) = (await assistant.api.get("flows")).json()["flows"]
    run = saved["run"]
    return run and (run["state"], [(step["state"], step["text"]) for step in run["steps"]])


async def test_a_started_run_outlives_its_request_and_shows_each_step(assistant, save, sent):
    save("morning", SLOW)
    assert await progress(assistant) is None
    await assistant.api.post("flows/start", json={"flow": "Morning"})
    assert (await assistant.api.post("flows/start", json={"flow": "morning"})).status_code == 409
    await assistant.until(lambda: assistant.named("flow_step"))
    first = ("done", "Paused.")
    assert await progress(assistant) == ("running", [first, ("running", ""), ("pending", "")])
    await trio.sleep(3600)
    assert await progress(assistant) == ("done", [first, first, ("done", "Sent.")])


async def test_stopping_one_flow_leaves_the_others_running(assistant, save, sent):
    for name in ("one", "two"):
        save(name, SLOW)
        await assistant.api.post("flows/start", json={"flow": name})
    await assistant.api.post("flows/stop", json={"flow": "one"})
    await trio.sleep(60)
    runs = [saved["run"] for saved in (await assistant.api.get("flows")).json()["flows"]]
    assert [run["text"] for run in runs] == ["The one flow was stopped.", "All sent."]
    assert [step["state"] for step in runs[0]["steps"]] == ["stopped", "pending", "pending"]


async def test_a_failed_run_stays_until_something_private_is_erased(assistant, save):
    post = '{ name = "post", tool = "send", arguments.text = "fail" }'
    save("f", f"steps = [{post}, {MAIL}]")
    await run(assistant, "f")
    steps = [("failed", "The post is closed."), ("pending", "")]
    assert await progress(assistant) == ("failed", steps)
    await Host(assistant.app, "test").erase(["post"])
    await trio.sleep(1)
    assert await progress(assistant) is None


async def test_the_manuals_first_flow_says_what_the_manual_shows(assistant, save):
    manual = (Path(__file__).parents[3] / "docs/companion.md").read_text()
    save("tea", manual.split("```toml\n")[1].partition("```")[0])
    answer = await assistant.typed.ask("run my tea flow")
    steps = [f"ok    {step['step']}: {step['text']}" for step in assistant.named("flow_step")]
    assert "\n".join(["$ roomtone flow run tea", *steps, answer, "```"]) in manual
