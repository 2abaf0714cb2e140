from dataclasses import replace

from roomtone import Effect, tool
from roomtone.testing import plugin


async def test_a_password_shows_in_no_event_report_or_complaint(start, save):
    @tool(effect=Effect.NONE, foreign=False)
    async def vault() -> str:
        """Give a password."""
        return "zq!"

    @tool(foreign=False)
    async def sign_in(word: str = "", password: str = "") -> str:
        """Use one."""
        return f"{len(word + password)} letters"

    async def secrets(turn, arguments):
        return ["word"]

    tools = plugin(register_tools=lambda: [vault, replace(sign_in, secrets=secrets)])
    steps = """steps = [{ name = "a", tool = "vault" },
      { name = "b", tool = "sign_in", arguments = { word = "{{a}}", password = "zq!" } }]"""
    save("good", steps)
    save("bad", steps.replace('"zq!"', "4711"))
    async with start(office=tools) as assistant:
        good, bad = [
            await assistant.api.post("flows/run", json={"flow": f}) for f in ("good", "bad")
        ]
    assert good.json()["results"] == {"a": "***", "b": "6 letters"}
    assert "zq!" not in str(assistant.events)
    assert bad.json()["detail"].endswith("password must be text, in quotes.")
