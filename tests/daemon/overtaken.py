"""The scripted `monitor` command, whose first fetch is overtaken by a rebalance and so is thrown away.

With the cue `refuse`, the broker then fails to answer the seek that should bring those posts back.
"""

import importlib
import os
from pathlib import Path

from aiokafka.errors import RequestTimedOutError
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread as Thread

from tests.daemon.scripted import ScriptedDetector

if __name__ == "__main__":
    cues = Path(os.environ["CUES"])
    call, seek = Thread.call_thread, Thread.seek_to_committed

    async def overtaken_fetch(thread, method, *arguments, **options):
        fetched = await call(thread, method, *arguments, **options)
        if method == thread._fetch_records and fetched and not (cues / "struck").exists():
            (cues / "struck").touch()
            thread.consumer.stop_flow()
            thread.consumer.loop.call_later(1, thread.consumer.resume_flow)
        return fetched

    async def refused_seek(thread):
        if (cues / "struck").exists() and (cues / "refuse").exists():
            (cues / "refuse").unlink()
            raise RequestTimedOutError
        return await seek(thread)

    Thread.call_thread, Thread.seek_to_committed = overtaken_fetch, refused_seek
    importlib.import_module("monitor.cli.run").load_detector = ScriptedDetector
    importlib.import_module("monitor.cli").main()
