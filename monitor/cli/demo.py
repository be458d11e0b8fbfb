"""`monitor demo`: a replay with outbreaks in it, and the page."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Config
from monitor.cli.run import STANDARD, load_detector

if TYPE_CHECKING:
    from monitor.daemon.worker import Worker


def demo(
    port: Annotated[int | None, typer.Option(metavar="N", help="HTTP port; 0 picks a free one.")] = None,
    config: Config = None,
) -> None:
    """Replay two made-up weeks with a flu rise and an earthquake, and serve the page until interrupted."""
    from monitor.daemon import service
    from monitor.daemon.features import install_features
    from monitor.daemon.output import Output
    from monitor.daemon.process import run_and_exit
    from monitor.daemon.signals.writing import render_signal, write_signals
    from monitor.demo import demo_posts
    from monitor.logs import configure_logs
    from monitor.settings import BUILT_IN_TASKS, load_settings

    def install(worker: "Worker") -> None:
        install_features(worker)
        write_signals(worker, [Output(STANDARD, render=render_signal)])
        print(
            "Open the address below in a browser. Ctrl-C ends the demo, and keeps nothing.", file=sys.stderr
        )

    async def replay() -> None:
        with TemporaryDirectory(prefix="monitor-demo-") as folder:
            own = {
                "state": Path(folder),
                "broker": "",
                "tasks": BUILT_IN_TASKS,
                "signals": {"stream": "replay"},
            }
            settings = load_settings(config, port=port, **own)
            configure_logs(settings.log)
            plan = service.Plan(messages=iter(demo_posts(time.time())), stay=True, install=install)
            await service.run(settings, load_detector, plan)

    run_and_exit(replay())
