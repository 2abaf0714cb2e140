"""Test results from JUnit XML. All of it blocks."""

import glob
import re
from collections import Counter
from pathlib import Path

from junitparser import JUnitXml, JUnitXmlError, TestCase

from roomtone import RoomtoneError
from roomtone_plugins.meetings.forms import ReportedTest

LARGEST_REPORT = 50_000_000

_COMPARISONS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"assert (?P<actual>.+?) == (?P<expected>.+)",  # pytest
        r"expected: ?<(?P<expected>.*?)> but was: ?<(?P<actual>.*)>",  # JUnit
        r"expected: (?P<expected>.+)\s+(?:received|actual|but was): (?P<actual>.+)",  # Jest, NUnit
        r"^(?:AssertionError: )?(?P<actual>.+?) != (?P<expected>.+)",  # unittest
    )
]


def find(workspace: Path, pattern: str) -> dict[Path, int]:
    """Each report with the time of its last change, by which a stale one can be told."""
    names = glob.glob(pattern, root_dir=workspace, recursive=True) if pattern else []  # noqa: PTH207
    paths = (workspace / name for name in sorted(names))
    return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}


def read(report: Path) -> list[ReportedTest]:
    if report.stat().st_size > LARGEST_REPORT:
        raise RoomtoneError(f"{report} is over the limit of 50 MB.")
    try:
        with report.open("rb") as file:
            cases = [case for suite in JUnitXml.fromfile(file) for case in suite]
    except (JUnitXmlError, SyntaxError, ValueError, LookupError) as error:
        raise RoomtoneError(f"{report} is not JUnit XML: {error}") from None
    tests, seen = [_result(case) for case in cases], Counter[str]()
    for test in tests:  # A later result would otherwise replace its namesake.
        seen[test.name] += 1
        test.name += f" ({seen[test.name]})" if seen[test.name] > 1 else ""
    return tests


def _result(case: TestCase) -> ReportedTest:
    name = ".".join(filter(None, [case.classname, case.name])).strip() or "unnamed"
    status = (
        "failed" if case.is_failure
        else "error" if case.is_error
        else "skipped" if case.is_skipped
        else "passed"
    )  # fmt: skip
    message = next(filter(None, (r.message or r.text for r in case.result)), "").strip()[:2000]
    found = next(filter(None, (pattern.search(message) for pattern in _COMPARISONS)), None)
    compared = found.groupdict() if found else {}
    return ReportedTest.model_validate(
        {"name": name, "status": status, "message": message, **compared}
    )
