import pytest

from monitor.daemon.state import State
from monitor.errors import UserError

FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
SECOND = "ALTER TABLE notes ADD COLUMN stars DEFAULT 3"


def test_a_later_release_runs_only_its_new_steps(tmp_path):
    State(tmp_path).migrate("notes", FIRST)
    state = State(tmp_path)

    state.migrate("notes", FIRST, SECOND)

    assert state.query("SELECT * FROM notes") == [("kept", 3)]


def test_state_of_a_newer_release_is_refused(tmp_path):
    State(tmp_path).migrate("notes", FIRST, SECOND)

    with pytest.raises(UserError, match="newer release"):
        State(tmp_path).migrate("notes", FIRST)


def test_a_failed_transaction_leaves_nothing_and_blocks_no_reader(tmp_path):
    writer, reader = State(tmp_path), State(tmp_path)
    writer.migrate("notes", FIRST)

    with pytest.raises(ZeroDivisionError), writer.transaction() as db:
        db.execute("DELETE FROM notes")
        assert reader.query("SELECT * FROM notes") == [("kept",)]
        raise ZeroDivisionError

    assert writer.query("SELECT * FROM notes") == [("kept",)]


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "state.sqlite").write_bytes(b"not a database" * 100)

    with pytest.raises(UserError, match=r"state\.sqlite.*backup"):
        State(tmp_path)
