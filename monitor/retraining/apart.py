"""A round in a process of its own: on one core, at low priority, within limits, and never an orphan.

The posts reach it through a pipe, and touch no disk. This module imports no NumPy, so that the new process
can limit its threads first.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

import psutil

from monitor.errors import UserError
from monitor.logs import configure_logs, describe
from monitor.settings import Settings

NICENESS = 10
POLL_SECONDS = 0.5

Progress = Callable[[str, float], None]
Result = TypeVar("Result")


class RoundFailed(Exception):
    """Its message quotes no post."""


def run_apart(work: Callable[[Progress], Result], settings: Settings, progress: Progress) -> Result:
    """Raises RoundFailed. `progress` is called twice a second at least, and may raise to end the process."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=_serve, args=(theirs, settings), daemon=True)
    process.start()
    theirs.close()
    reached = "starting", 0.0
    try:
        watched = psutil.Process(process.pid)
        watched.nice(min(os.nice(0) + NICENESS, 19))
        ours.send(work)
        while True:
            progress(*reached)
            match ours.recv() if ours.poll(POLL_SECONDS) else None:
                case "progress", stage, done:
                    reached = stage, done
                case "failed", why:
                    raise RoundFailed(why)
                case "done", result:
                    return result  # type: ignore[no-any-return]
            with suppress(psutil.NoSuchProcess):  # Its last word may still be in the pipe.
                _hold_to_limits(watched, settings)
    except (EOFError, ConnectionError, psutil.NoSuchProcess):
        raise RoundFailed("Its process was killed, perhaps for want of memory.") from None
    finally:
        process.kill()
        process.join()
        ours.close()


def _hold_to_limits(process: psutil.Process, settings: Settings) -> None:
    limits = settings.retraining
    if sum(process.cpu_times()[:2]) > 60 * limits.max_minutes:
        raise RoundFailed(f"It needs over {limits.max_minutes:g} minutes. Raise retraining.max_minutes.")
    if process.memory_info().rss > 1e9 * limits.max_memory_gb:
        raise RoundFailed(f"It needs over {limits.max_memory_gb:g} GB. Raise retraining.max_memory_gb.")


def _serve(pipe: Connection, settings: Settings) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal sends it here too. The worker decides.
    os.environ.update(
        OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", RAYON_NUM_THREADS="1"
    )
    with suppress(OSError):  # If Linux runs out of memory, it is to kill the round and not the worker.
        Path("/proc/self/oom_score_adj").write_text("1000")
    configure_logs(settings.log)
    with suppress(EOFError, ConnectionError):
        try:
            pipe.send(("done", pipe.recv()(lambda stage, done: pipe.send(("progress", stage, done)))))
        except Exception as error:
            pipe.send(("failed", str(error) if isinstance(error, UserError) else describe(error)))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
