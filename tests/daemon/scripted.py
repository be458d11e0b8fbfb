"""The `monitor` command with a detector that needs no encoder, and that fails on cue.

A post is encoded if it says "flu", and positive if it says "have the flu". "unjudgeable" gives an error.
While a file named `raise` or `hang` is in the folder $CUES, a batch with a keyword does that, and leaves a
file named `struck`. The file `once` makes it raise one time, and `slow` makes each batch take 0.1 s.
"""

import importlib
import os
import time
from pathlib import Path
from types import SimpleNamespace

from monitor.detection.result import Evidence, Reading, Result
from monitor.detection.task import load_task
from monitor.posts.languages import language_of


class ScriptedDetector:
    def __init__(self, settings=None):
        self.tasks = {"phm": load_task("phm")}
        self.featurizer = None
        model = {"name": "phm-0", "task": "phm", "version": 0, "threshold": 0.5, "card": {}}
        self.models = {"phm": SimpleNamespace(**model, encoder=None, teacher=None, multilingual=None)}

    def has_keyword(self, text):
        return "flu" in text

    def language(self, text, tag=None):
        return language_of(tag) or "en"

    def detect(self, texts, tags=None):
        if "CUES" in os.environ and any(map(self.has_keyword, texts)):
            _obey(Path(os.environ["CUES"]))
        return [[_judge(text)] if self.has_keyword(text) else [] for text in texts]

    def read(self, texts, tags):
        """It takes every tag at its word."""
        languages = list(map(language_of, tags))
        skipped = [not any(task.covers(each) for task in self.tasks.values()) for each in languages]
        return [
            Reading([] if skip else results, language, skip)
            for results, language, skip in zip(self.detect(texts), languages, skipped, strict=True)
        ]

    def accept_keywords(self):
        pass

    def gpu_memory(self):
        return 0


def _judge(text):
    if "unjudgeable" in text:
        return Result("phm", "none", 0.0, False, "phm-0", error="the encoder gave no vector")
    positive = "have the flu" in text
    score = 0.9 if positive else 0.1
    start = text.index("flu")
    evidence = (
        Evidence("person", "", 0, 0, score, implied=True),
        Evidence("disease", "flu", start, start + 3, score, term="flu"),
    )
    views = {"person": score, "disease": score}
    return Result("phm", "health_mention" if positive else "none", score, positive, "phm-0", evidence, views)


def _obey(cues):
    while (cues / "hang").exists():
        (cues / "struck").touch()
        time.sleep(0.05)
    if (cues / "raise").exists() or (cues / "once").exists():
        (cues / "once").unlink(missing_ok=True)
        (cues / "struck").touch()
        raise RuntimeError("the encoder failed on: I have the flu")
    if (cues / "slow").exists():
        time.sleep(0.1)


if __name__ == "__main__":
    importlib.import_module("monitor.cli.run").load_detector = ScriptedDetector
    importlib.import_module("monitor.cli").main()
