"""Schemathesis on every plugin's routes, through the real server."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from roomtone.testing import Assistant
from tests.rigs.browser import Served

pytestmark = pytest.mark.real

EXAMPLES = 12
LEFT_OUT = {
    "GET /api/events": "it never ends",
    "POST /api/meet/join": "it launches a browser, which goes to Google Meet",
    "POST /api/companion/pair": "it opens a port",
    "POST /api/companion/rotate": "it opens a port",
    "POST /api/flows/start": "a flow's tools may reach outside",
    "POST /api/flows/run": "a flow's tools may reach outside",
}


def known_ids(api, workspace):
    """Random ids would only ever get a 404."""
    session = {"tasks": [{"id": "a", "title": "A"}], "workspace": str(workspace)}
    session_id = api.post("sessions", json=session).json()["id"]
    start = {"meetingTypeId": "buddy-agent"}
    meeting_id = api.post(f"sessions/{session_id}/meetings/start", json=start).json()["id"]
    return dict(session_id=session_id, meeting_id=meeting_id, task_id="a", member_id="doc-agent")  # noqa: C408


def server_errors(api, operation, ids):
    errors = []
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(cases, st.sampled_from([True, True, False]))
    def send(case, exists):
        if exists and case.path_parameters:
            case.path_parameters |= {k: v for k, v in ids.items() if k in case.path_parameters}
        response = case.call(headers={"Authorization": api.headers["Authorization"]}, timeout=60)
        if response.status_code >= 500:
            errors.append((operation.label, case.formatted_path, case.body, response.text))

    send()
    return errors[:1]


def test_no_request_gets_a_server_error(home, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)  # Hypothesis keeps files in the working folder.
    quiet = ["plugins.disabled=['weather']", "tts.provider=none", f"box.port={home}/none"]
    with Served(Assistant(home, *quiet, real={"box"})).running() as served:
        schema = schemathesis.openapi.from_dict(served.api.get("openapi.json").json())
        schema.config.update(base_url=served.url)
        operations = [found.ok() for found in schema.get_all_operations()]
        assert LEFT_OUT.keys() < {operation.label for operation in operations}
        errors = []
        for operation in operations:
            if operation.label not in LEFT_OUT:
                errors += server_errors(served.api, operation, known_ids(served.api, tmp_path))
    assert errors == []
