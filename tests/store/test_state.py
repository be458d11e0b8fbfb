import asyncio

import pytest

from monitor.errors import UserError
from monitor.store.schema import MIGRATIONS
from monitor.store.state import State

FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
SECOND = "ALTER TABLE notes ADD COLUMN stars DEFAULT 3"


@pytest.fixture
def release(monkeypatch, tmp_path):
    """Opens the folder as a release would that has these steps."""

    def open_with(*steps):
        monkeypatch.setitem(MIGRATIONS, "notes", steps)
        return State(tmp_path)

    return open_with


def test_a_later_release_runs_only_its_new_steps(release):
    release(FIRST)

    assert release(FIRST, SECOND).query("SELECT * FROM notes") == [("kept", 3)]


def test_state_of_a_newer_release_is_refused(release):
    release(FIRST, SECOND)

    with pytest.raises(UserError, match="newer release"):
        release(FIRST)


def test_freeing_the_result_of_one_write_does_not_disturb_the_next(release):
    state, results, insert = release(FIRST), [], "INSERT INTO notes VALUES (?)"

    class Two:
        def __conform__(self, protocol):
            results.clear()  # While SQLite is binding the row.
            return 2

    async def write_twice():
        results.append(await state.write(lambda db: db.executemany(insert, [[1]])))
        await asyncio.sleep(0.05)
        await state.write(lambda db: db.executemany(insert, [[Two()], [3]]))

    asyncio.run(write_twice())

    assert state.query("SELECT * FROM notes") == [("kept",), (1,), (2,), (3,)]


def test_a_failed_transaction_leaves_nothing_and_blocks_no_reader(release):
    writer, reader = release(FIRST), release(FIRST)

    with pytest.raises(ZeroDivisionError), writer.transaction() as db:
        db.execute("DELETE FROM notes")
        assert reader.query("SELECT * FROM notes") == [("kept",)]
        raise ZeroDivisionError

    assert writer.query("SELECT * FROM notes") == [("kept",)]


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "state.sqlite").write_bytes(b"not a database" * 100)

    with pytest.raises(UserError, match=r"state\.sqlite.*backup"):
        State(tmp_path)
