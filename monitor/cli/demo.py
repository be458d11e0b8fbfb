"""`monitor demo`: a replay with outbreaks in it, and the page."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from monitor.cli.options import Config, Port, set_up
from monitor.cli.run import STANDARD, load_detector

# These outrank the user's, which are for other posts and real recipients.
_OWN_SETTINGS = {
    "broker": "",
    "languages": "en",
    "places": {"keep": "all"},
    "report": {"rules": ()},
    "signals": {"stream": "replay"},
}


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
            settings = set_up(config, port=port, state=Path(folder), tasks=BUILT_IN_TASKS, **_OWN_SETTINGS)
            plan = service.Plan(
                messages=iter(demo_posts(time.time())), signals=SignalFiles([STANDARD]), stay=True
            )
            hint = (
                "Open the address that appears below in a browser. Ctrl-C ends the demo, and keeps nothing."
            )
            print(hint, file=sys.stderr)
            await service.run(settings, load_detector, plan)

    run_and_exit(replay())
