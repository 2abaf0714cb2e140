import numpy as np

from roomtone import events
from roomtone.storage import journal


def open_to_others(folder):
    return {path.name for path in folder.rglob("*") if path.lstat().st_mode & 0o077}


def test_logs_their_older_files_and_audio_clips_are_owner_only(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "FILE_BYTES", 200)
    with journal.Journal(logs := tmp_path / "new/state/logs").open() as log:
        for _ in range(9):
            log.note(events.Notice("Something to read"))
        log.keep_audio(np.zeros(160, np.float32))
        log.rewrite(lambda folder: None)
    assert {path.suffix for path in logs.iterdir()} == {".jsonl", ".1", ".2", ".3", ".wav"}
    assert not open_to_others(tmp_path / "new")


async def test_what_an_earlier_release_left_open_is_closed_and_nothing_else(start, home):
    for name in ("logs/log.jsonl.1", "meetings/desk/docs/rules.md", "mine/notes.txt"):
        (home / name).parent.mkdir(parents=True)
        (home / name).touch()
        (home / name).chmod(0o644)
    (home / "meetings").chmod(0o700)
    (home / "mine").chmod(0o755)
    (home / "meetings/link").symlink_to(home / "mine/notes.txt")
    async with start():
        assert open_to_others(home) == {"mine", "notes.txt", "link"}
