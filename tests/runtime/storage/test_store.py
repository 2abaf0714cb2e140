import pytest
import trio

from roomtone import RoomtoneError
from roomtone.storage.store import Store

FIRST = ["CREATE TABLE notes (text TEXT)"]
SECOND = [*FIRST, "ALTER TABLE notes ADD COLUMN pinned INTEGER DEFAULT 0"]


@pytest.fixture
async def open_store(home):
    stores = []

    def make(migrations, warn=print):
        while stores:
            stores.pop().close()
        stores.append(Store(home / "roomtone.db", migrations, warn))
        return stores[0]

    await make({"notes": FIRST}).execute("notes", "INSERT INTO notes VALUES (?)", "'; DROP--")
    yield make
    stores.pop().close()


async def test_data_survives_an_absent_plugin_and_then_an_upgrade(open_store):
    await open_store({"other": ["CREATE TABLE other (x)"]}).execute("other", "SELECT * FROM other")
    rows = await open_store({"notes": SECOND}).execute("notes", "SELECT * FROM notes")
    assert rows == [("'; DROP--", 0)]


async def test_a_failed_migration_leaves_nothing_half_done(open_store):
    with pytest.raises(RoomtoneError):
        await open_store({"notes": [*SECOND, "NOT SQL"]}).execute("notes", "SELECT 1")
    assert await open_store({"notes": FIRST}).execute("notes", "SELECT * FROM notes") == [
        ("'; DROP--",)
    ]


async def test_data_from_a_later_version_is_left_alone(open_store):
    await open_store({"notes": SECOND}).execute("notes", "SELECT 1")
    with pytest.raises(RoomtoneError, match="later version"):
        await open_store({"notes": FIRST}).execute("notes", "DELETE FROM notes")


async def test_a_damaged_file_is_kept_and_a_new_one_started(open_store, home):
    warnings = []
    store = open_store({"notes": FIRST}, warnings.append)
    (home / "roomtone.db").write_bytes(b"not a database " * 99)
    assert await store.execute("notes", "SELECT * FROM notes") == []
    (kept,) = home.glob("*.damaged-*.db")
    assert kept.read_bytes().startswith(b"not a database")
    assert str(kept) in warnings[0]


async def test_other_users_cannot_read_it(open_store, home):
    assert {file.stat().st_mode & 0o077 for file in home.glob("roomtone.db*")} == {0}


async def test_a_transaction_is_stored_whole_or_not_at_all(open_store):
    store = open_store({"notes": SECOND})
    for word in ("cancelled", "kept"):
        with trio.CancelScope() as scope:
            async with store.transaction("notes"):
                await store.execute("notes", "DELETE FROM notes")
                await store.execute("notes", "INSERT INTO notes (text) VALUES (?)", word)
                if word == "cancelled":
                    scope.cancel()
        expected = "kept" if word == "kept" else "'; DROP--"
        assert await store.execute("notes", "SELECT text FROM notes") == [(expected,)]
