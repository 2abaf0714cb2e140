import trio

from roomtone.api import conversations


async def ask(assistant, key, text):
    return await assistant.api.post("ask", json={"text": text, "conversation": str(key)})


async def test_seventeen_conversations_each_have_their_yes_acted_on(assistant):
    for key in range(17):
        await assistant.typed.call("add_to_list", {"items": ["tea"], "name": "shopping"})
        await ask(assistant, key, "clear the shopping list")
    for key in range(17):
        await ask(assistant, key, "yes")
    assert [event["ok"] for event in assistant.named("tool_result")[-18:]] == [False] + [True] * 17


async def test_one_too_many_is_told_so_until_another_has_gone_idle(assistant, monkeypatch):
    monkeypatch.setattr(conversations, "MOST_CONVERSATIONS", 2)
    monkeypatch.setattr(conversations, "IDLE_SECONDS", 5)
    codes = [(await ask(assistant, key, "what time is it")).status_code for key in "abca"]
    await trio.sleep(5)
    assert [*codes, (await ask(assistant, "c", "what time is it")).status_code] == [
        200,
        200,
        503,
        200,
        200,
    ]
