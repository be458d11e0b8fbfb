import asyncio
from types import SimpleNamespace

from monitor.daemon.worker import Worker
from monitor.settings import load_settings

INSERT = "INSERT INTO notes VALUES (?)"


def test_freeing_the_result_of_one_write_does_not_disturb_the_next(tmp_path):
    worker = Worker(load_settings(state=tmp_path), SimpleNamespace(tasks={}))
    worker.state.migrate("notes", "CREATE TABLE notes (number)")
    results = []

    class Two:
        def __conform__(self, protocol):
            results.clear()  # While SQLite is binding the row.
            return 2

    async def write_twice():
        results.append(await worker.write(lambda db: db.executemany(INSERT, [[1]])))
        await asyncio.sleep(0.05)
        await worker.write(lambda db: db.executemany(INSERT, [[Two()], [3]]))

    asyncio.run(write_twice())

    assert worker.state.query("SELECT number FROM notes") == [(1,), (2,), (3,)]
