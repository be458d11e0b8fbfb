"""The real `monitor` command, whose rounds obey the scripted detector's cues: they can hang, or raise."""

import os
from pathlib import Path

from monitor.cli import main
from monitor.retraining import apart, attempt
from tests.daemon.scripted import _obey

# A round's process imports this module too. At its usual priority, the other tests would starve it.
gate, apart.NICENESS, attempt.MOST_EXAMPLES = attempt.gate, 0, 60


def obedient(*arguments):
    _obey(Path(os.environ["CUES"]))
    return gate(*arguments)


attempt.gate = obedient

if __name__ == "__main__":
    main()
