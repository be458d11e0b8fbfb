"""Stand-ins for a round, for its process to run. As a program: a worker whose round prints its process id."""

import os
import time

from monitor.retraining.apart import run_apart
from monitor.settings import load_settings


def modest(progress):
    progress("learning", 0.5)
    return os.getpid(), os.nice(0), os.environ["OMP_NUM_THREADS"]


def endless(progress):
    progress(str(os.getpid()), 0)
    time.sleep(600)


def failing(progress):
    raise ValueError("I have the flu")


if __name__ == "__main__":
    run_apart(endless, load_settings(), lambda stage, _: stage.isdecimal() and print(stage, flush=True))
