"""`monitor demo`: a replay with outbreaks in it, and the page."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from monitor.cli.options import Config, Port, set_up
from monitor.cli.run import STANDARD, load_detector


def demo(
    port: Port = None,
    config: Config = None,
) -> None:
    """Replay two made-up weeks with flu, an earthquake and a drug reaction, and serve the page.

    The posts are model-written, so it shows the product and says nothing of its accuracy. It keeps nothing.
    """
    from monitor.daemon import service
    from monitor.daemon.process import run_and_exit
    from monitor.delivery.signal_files import SignalFiles
    from monitor.demo import demo_posts
    from monitor.settings import BUILT_IN_TASKS

    async def replay() -> None:
        with TemporaryDirectory(prefix="monitor-demo-") as folder:
            own = {"state": Path(folder), "broker": "", "report": {"rules": ()}, "tasks": BUILT_IN_TASKS}
            settings = set_up(config, port=port, signals={"stream": "replay"}, **own)
            plan = service.Plan(
                messages=iter(demo_posts(time.time())), signals=SignalFiles([STANDARD]), stay=True
            )
            hint = (
                "Open the address that appears below in a browser. Ctrl-C ends the demo, and keeps nothing."
            )
            print(hint, file=sys.stderr)
            await service.run(settings, load_detector, plan)

    run_and_exit(replay())
