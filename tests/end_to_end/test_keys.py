"""A key is planted in every place that takes one, and servers quote it back."""

import json
import sys

from roomtone.testing import HttpAnswer, serve_http
from tests.rigs.servers import chat_answer, chat_call

PLACES = "openai anthropic eleven arg literal env header query file password pasted filed"
KEYS = {place: f"Planted{number}x{place}Zq7w" for number, place in enumerate(PLACES.split())}
ENVIRONMENT = {
    "OPENAI_API_KEY": KEYS["openai"],
    "ANTHROPIC_API_KEY": KEYS["anthropic"],
    "ELEVENLABS_API_KEY": KEYS["eleven"],
    "ODDITY": KEYS["arg"],
    "QUERY": KEYS["query"],
}


def settings(home, url):
    (file := home / "key").write_text(KEYS["file"])
    file.chmod(0o600)
    program = ["tests/rigs/odd_mcp_server.py", "${ODDITY}", "--token", KEYS["literal"], "${KEY}"]
    return f"""
        [llm]
        provider = "openai"
        base_url = "{url.replace("//", f"//me:{KEYS['password']}@")}/v1"
        [openai]
        key_file = "{KEYS["pasted"]}"
        [mcp.servers.odd]
        command = {json.dumps(sys.executable)}
        args = {json.dumps(program)}
        env.ODD = "{KEYS["env"]}"
        key_file = "{file}"
        [mcp.servers.web]
        url = "{url}/mcp?api_key=${{QUERY}}&token={KEYS["filed"]}"
        headers.Authorization = "Bearer {KEYS["header"]}"
    """


def test_no_key_appears_in_any_output_log_event_or_error(roomtone, home):
    quoting = {"error": {"message": " ".join(KEYS[p] for p in ("openai", "header", "query"))}}
    with serve_http(HttpAnswer.json(quoting, 400)) as server:
        (home / "settings.toml").write_text(text := settings(home, server.url))
        quiet = "--set=plugins.disabled=audio,stt,tts,meet,box"
        commands = [("config",), ("config", "--json"), ("ask", "--json", "why is the sky blue")]
        runs = [roomtone(*command, quiet, env=ENVIRONMENT) for command in commands]
    assert "${ODDITY}" in runs[0].stdout
    assert "HTTP 400: *** *** ***" in runs[2].stdout

    missing = HttpAnswer(status=404)
    with serve_http(missing, missing, chat_call("echo"), chat_answer("Fine.")) as server:
        (home / "settings.toml").write_text(
            settings(home, server.url).split("[mcp.servers.web]")[0]
        )
        runs.append(roomtone("ask", "--json", "say the echo", quiet, env=ENVIRONMENT))
    told = server.asked[-1].json["messages"][-1]["content"]
    assert "'--token', '***', '***'] ***" in told

    (home / "settings.toml").write_text(text.replace("command =", "comand ="))
    runs.append(roomtone("config", env=ENVIRONMENT))
    assert "mcp.servers.odd" in runs[-1].stderr

    logs = [path.read_text() for path in (home / "logs").iterdir()]
    assert "odd: [" in "".join(logs)
    shown = "".join([told, *logs, *(run.stdout + run.stderr for run in runs)])
    assert [place for place, key in KEYS.items() if key in shown] == []
