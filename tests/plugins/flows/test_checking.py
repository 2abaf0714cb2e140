async def check(assistant, flow):
    return await assistant.api.post("flows/check", json={"flow": str(flow)})


WRONG_STEPS = [
    ('tool = "sned"', "no tool sned. Did you mean send?"),
    ('tool = "run_flow"', "no tool run_flow"),
    ('tool = "send", action = "click"', "only the tool browser takes an action"),
    ('tool = "send", arguments.txt = "a"', "no argument txt. Did you mean text?"),
    ('tool = "send", arguments.copies = "two"', "copies must be a whole number"),
    ('tool = "send", arguments = { text = "a", Text = "b" }', "text is given twice"),
    ('tool = "echo"', "its input lacks text"),
    ('tool = "echo", arguments.text = "{{one}}"', "no earlier step one"),
    ('tool = "browser"', "needs an action: snapshot"),
    ('tool = "browser", action = "clik"', "no action clik. Did you mean click?"),
    ('tool = "browser", action = "close", arguments.url = "a"', "no argument url"),
    (f'tool = "browser", action = "type", arguments.text = "{"a" * 501}"', "limit of 500"),
]


async def test_a_wrong_step_is_rejected_by_name(assistant, save):
    for step, fault in WRONG_STEPS:
        save("f", f'steps = [{{ name = "one", {step} }}]')
        refusal = await check(assistant, "f")
        assert refusal.status_code == 422, step
        assert "Step one: " in refusal.json()["detail"]
        assert fault in refusal.json()["detail"]


async def test_a_fault_in_the_last_step_keeps_the_first_from_running(assistant, save, sent):
    save("f", 'say = "{{c}}"\nsteps = [{ name = "a", tool = "send" }, { name = "b", tool = "x" }]')
    detail = (await assistant.api.post("flows/run", json={"flow": "f"})).json()["detail"]
    assert "Step b: " in detail
    assert "In say: " in detail
    assert sent == []


async def test_a_browser_that_is_not_ready_is_only_advice(assistant, save):
    save("f", 'steps = [{ name = "a", tool = "browser", action = "get_title" }]')
    assert (await check(assistant, "f")).json()["advice"].startswith("relay_off: ")
    browser = (await assistant.api.get("flows/tools")).json()[0]
    assert (browser["name"], browser["built_in"], browser["connected"]) == ("browser", True, False)
    assert len(browser["actions"]) == 16


async def test_flows_work_without_the_companion(start, save, office):
    save("plain", 'steps = [{ name = "a", tool = "send" }]')
    save("web", 'steps = [{ name = "a", tool = "browser", action = "close" }]')
    async with start("plugins.disabled=companion", office=office) as assistant:
        assert await assistant.typed.ask("run the plain flow") == "The plain flow is done."
        assert "needs the plugin companion" in (await check(assistant, "web")).json()["detail"]


async def test_a_file_as_people_save_it_runs_the_same(assistant, save, sent):
    lines = [
        '\ufeffSay = "{{ First Step }}"',
        "[[Steps]]",
        'Name = " first-step "',
        'TOOL = "Echo"',
        "Arguments.Text = 2027-03-01",
    ]
    save("Check In", "\r\n".join(lines))
    assert await assistant.typed.ask("Run my check-in flow, please.") == "2027-03-01"


async def test_a_broken_file_is_listed_with_its_fault_and_hides_no_other(assistant, save, home):
    save("broken", "steps = [")
    save("good", 'description = "Fine"\nsteps = [{ name = "a", tool = "send" }]')
    save("twice", 'steps = [{ name = "a b", tool = "send" }, { name = "A-B", tool = "send" }]')
    broken, good, twice = (await assistant.api.get("flows")).json()["flows"]
    assert "not valid TOML" in broken["problem"]
    assert good == {"name": "good", "description": "Fine", "steps": 1, "problem": "", "run": None}
    assert "two steps are named a_b" in twice["problem"]
    for missing in ("evening", "../settings", home, home / "none.toml"):
        assert (await check(assistant, missing)).status_code == 404
