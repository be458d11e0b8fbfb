"""The real `monitor` command, whose gate obeys the scripted detector's cues: it can hang, or raise."""

import os
from pathlib import Path

from monitor.cli import main
from monitor.retraining import round as rounds
from tests.daemon.scripted import _obey

if __name__ == "__main__":
    judge = rounds.judge

    def obedient(*arguments):
        _obey(Path(os.environ["CUES"]))
        return judge(*arguments)

    rounds.judge = obedient
    main()
