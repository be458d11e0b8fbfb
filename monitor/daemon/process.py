"""How a long-lived command starts and ends: signals, background tasks, and its exit status."""

import asyncio
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn

import structlog

from monitor.daemon.watchdog import exit_within
from monitor.errors import UserError
from monitor.logs import describe

log = structlog.get_logger()


class Lifetime:
    """`stop` resolves on SIGTERM or SIGINT, or on `end`, and holds the error if a task has failed."""

    def __init__(self, shutdown_seconds: float) -> None:
        loop = asyncio.get_running_loop()
        self.stop: asyncio.Future[None] = loop.create_future()
        self._shutdown_seconds = shutdown_seconds
        self._in_hand = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        try:
            for number in (signal.SIGTERM, signal.SIGINT):
                loop.add_signal_handler(number, self._on_signal, number)
        except NotImplementedError as error:
            raise UserError(
                "This command needs Linux or macOS. On Windows, run it in WSL or in Docker."
            ) from error

    def spawn(self, work: Awaitable[None]) -> None:
        """Runs the work in the background. If it raises, the process stops with that error."""

        async def run() -> None:
            try:
                await work
            except Exception as error:
                self.end(error)

        self._tasks.add(asyncio.create_task(run()))

    async def complete(self, work: Callable[[], Awaitable[None]]) -> None:
        """Does the work unless the process is stopping, and holds a stop back meanwhile.

        If the work raises, the process stops with that error. Either way no later work begins.
        """
        async with self._in_hand:
            try:
                if not self.stop.done():
                    await work()
            except Exception as error:
                self.end(error)

    async def stopped(self) -> None:
        """Returns once the process is to stop and no work is in hand."""
        await asyncio.wait([self.stop])
        if self.stop.exception():
            exit_within(self._shutdown_seconds)
        async with self._in_hand:
            pass

    def end(self, error: BaseException | None = None) -> None:
        if self.stop.done():
            return
        if error:
            self.stop.set_exception(error)
        else:
            self.stop.set_result(None)

    def _on_signal(self, number: signal.Signals) -> None:
        if self.stop.done() and number == signal.SIGINT:
            os._exit(130)
        log.info("stopping after the batch in hand", signal=number.name)
        exit_within(self._shutdown_seconds)
        self.end()


def run_and_exit(main: Coroutine[Any, Any, None]) -> NoReturn:
    """Exits 0 when done or when its reader has gone, 2 on a user's mistake, and 1 on any other failure.

    It exits without joining threads, as one may be blocked for good on a pipe, a socket or a GPU.
    """
    status = 0
    try:
        asyncio.new_event_loop().run_until_complete(main)
    except BrokenPipeError:
        pass
    except KeyboardInterrupt:
        status = 130
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr, flush=True)
        status = 2
    except Exception as error:
        log.error("stopped by a failure; unfinished posts will be read again", error=describe(error))
        status = 1
    os._exit(status)
