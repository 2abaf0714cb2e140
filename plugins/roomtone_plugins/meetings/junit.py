"""Test results from JUnit XML. All of it blocks."""

import glob
import re
from pathlib import Path
from xml.etree import ElementTree

from roomtone import RoomtoneError
from roomtone_plugins.meetings.forms import MOST_TESTS, ReportedTest, number_duplicates

LARGEST_REPORT = 50_000_000
MOST_TAGS = 500_000
"""Time and memory go with the number of tags, which 50 MB does not hold low enough."""

_STATUSES = {"failure": "failed", "error": "error", "skipped": "skipped"}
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


def read(*reports: Path) -> list[ReportedTest]:
    """All of their tests, or a refusal."""
    cases = list[ElementTree.Element]()
    for report in reports:
        # At any depth: Node's runner puts tests outside every suite.
        cases += _parse(report, room=MOST_TESTS - len(cases)).iter("testcase")
    return number_duplicates(list(map(_result, cases)))


def _parse(report: Path, room: int) -> ElementTree.Element:
    if report.stat().st_size > LARGEST_REPORT:
        raise RoomtoneError(f"{report} is over the limit of 50 MB.")
    if (content := report.read_bytes()).count(b"<") > MOST_TAGS:
        raise RoomtoneError(f"{report} is over the limit of {MOST_TAGS:,} tags.")
    if content.replace(b"\0", b"").count(b"<testcase") > room:  # Without the zeros of UTF-16.
        raise RoomtoneError(f"{report} takes the tests over the limit of {MOST_TESTS:,}.")
    try:
        root = ElementTree.fromstring(content)
    except (SyntaxError, ValueError, LookupError) as error:
        raise RoomtoneError(f"{report} is not JUnit XML: {error}") from None
    if root.tag not in {"testsuites", "testsuite"}:
        raise RoomtoneError(f"{report} is not JUnit XML: it begins with <{root.tag}>.")
    return root


def _result(case: ElementTree.Element) -> ReportedTest:
    name = ".".join(filter(None, map(case.get, ("classname", "name")))).strip() or "unnamed"
    results = [result for tag in _STATUSES for result in case.findall(tag)]
    never_ran = case.get("status") in {"notrun", "disabled"}  # GoogleTest and CTest
    status = _STATUSES[results[0].tag] if results else "skipped" if never_ran else "passed"
    message = next(filter(None, (r.get("message") or r.text for r in results)), "").strip()[:2000]
    found = next(filter(None, (pattern.search(message) for pattern in _COMPARISONS)), None)
    compared = found.groupdict() if found else {}
    return ReportedTest.model_validate(
        {"name": name, "status": status, "message": message, **compared}
    )
