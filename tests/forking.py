"""`python -m MODULE` as a fork of a process that has done the imports, which saves each start seconds."""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from multiprocessing.reduction import DupFd

_FORKS = multiprocessing.get_context("forkserver")
_LIGHT = ["monitor.cli", "monitor.daemon.service", "monitor.delivery.subscriber", "monitor.training.fitting"]
_HEAVY = [
    "monitor.detection.featurizer",
    "monitor.retraining.round",
    "transformers.models.bert.modeling_bert",
]


def preload(*, encoder):
    """Call it before the first fork."""
    _FORKS.set_forkserver_preload([__name__, *_LIGHT, *(_HEAVY if encoder else ())])


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, args, *, env, stdin, stdout, stderr, cwd=None):
        self.args, self.stdin, self.stdout = args, None, None
        with ExitStack() as theirs:
            if stdin == subprocess.PIPE:
                stdin, own = os.pipe()
                self.stdin = os.fdopen(own, "wb")
                theirs.callback(os.close, stdin)
            elif stdin == subprocess.DEVNULL:
                stdin = theirs.enter_context(os.fdopen(os.open(os.devnull, os.O_RDONLY)))
            if stdout == subprocess.PIPE:
                own, stdout = os.pipe()
                self.stdout = os.fdopen(own, "rb")
                theirs.callback(os.close, stdout)
            files = [
                _File(each if isinstance(each, int) else each.fileno()) for each in (stdin, stdout, stderr)
            ]
            self._process = _FORKS.Process(target=_run, args=(args[2:], env, cwd, files))
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def communicate(self, given):
        with suppress(BrokenPipeError), self.stdin:
            self.stdin.write(given)
        self.wait()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class _File(int):
    """A file descriptor that arrives in the fork as one of its own."""

    def __reduce__(self):
        return _detach, (DupFd(int(self)),)


def _detach(duplicate):
    return duplicate.detach()


def _run(arguments, env, cwd, files):
    for number, file in enumerate(files):
        os.dup2(file, number)
        os.close(file)
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(number, mode, buffering=1, closefd=False) for number, mode in enumerate("rww")
    )
    os.environ.clear()
    os.environ.update(env)
    tempfile.tempdir = None  # Or TMPDIR would not be read again.
    os.chdir(cwd or ".")
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
