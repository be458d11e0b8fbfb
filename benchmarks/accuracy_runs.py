"""Running the measurements behind accuracy.py's tables."""

import json
import random
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from monitor.detection.task import load_task
from monitor.evaluation.catalogue import BERT_BASE, load_method
from monitor.evaluation.method import Method
from monitor.evaluation.protocol import Example, Protocol, trials
from monitor.evaluation.report import Row
from monitor.evaluation.runs import Runs
from monitor.evaluation.workbench import Workbench
from monitor.posts.labels import read_labels
from monitor.progress import progress
from monitor.settings import load_settings

SETS = ("phm2017", "flu", "crisis_california", "adr")
TASKS = dict(zip(SETS, ("phm", "phm", "crisis", "adr"), strict=True))
TASKS |= {"crisis_other": "crisis", "smm4h2017_adr": "adr", "smm4h2017_intake": "intake"}
# Each adapted encoder: what it starts from, how many posts of which sets it reads, and whether it masks.
BOTH = {"background": 1000, "smm4h2017_intake": 1000}
ENCODERS = {
    "bert-tw": (BERT_BASE, {"background": 800}, False),
    "bert-dr": ("bert-tw", {"smm4h2017_intake": 400}, False),
    "adapted": (None, BOTH, False),
    "masked": (None, BOTH, True),
}


@dataclass(frozen=True)
class Lab:
    """With `stored`, nothing is trained: a figure that the cache lacks is None."""

    data: Path
    folder: Path
    stored: bool

    def row(self, name: str, method: str | Method, protocol: Protocol = Protocol()) -> Row | None:  # noqa: B008
        """`method` is as `monitor evaluate` takes it. `{adapted}` and so on name ENCODERS' folders."""
        bench, runs, title = self.bench(TASKS[name]), Runs(self.folder / "runs"), ""
        if isinstance(method, str):
            folders = {key: self.encoder(key) for key in ENCODERS if f"{{{key}}}" in method}
            if None in folders.values():
                return None
            title, method = method.partition(":")[0], load_method(method.format(**folders), bench)
        drawn = list(trials(self.examples(name), len(bench.task.classes), protocol))
        predict = runs.stored if self.stored else runs.predict
        results = [(trial, predict(method, trial)) for trial in progress(drawn, f"{name}, {title}")]
        return Row.of(title, protocol.labels, results) if all(made for _, made in results) else None

    @cache  # noqa: B019
    def bench(self, task: str) -> Workbench:
        return Workbench(load_task(task), load_settings().encoder, self.folder)

    @cache  # noqa: B019
    def examples(self, name: str) -> list[Example]:
        classes = self.bench(TASKS[name]).task.classes
        return [Example.of(row, classes) for row in read_labels(self.data / f"{name}.jsonl", classes)]

    def encoder(self, name: str) -> Path | None:
        """Made by `monitor adapt`, in one epoch, on posts that are in none of the four measured sets."""
        folder, (base, sizes, masked) = self.folder / "encoders" / name, ENCODERS[name]
        if (folder / "masks.json").exists():
            return folder
        if self.stored:
            return None
        measured, texts = {text.casefold() for other in SETS for text in self._texts(other)}, []
        for source, size in sizes.items():
            unseen = [text for text in self._texts(source) if text.casefold() not in measured]
            texts += random.Random(0).sample(unseen, size)
        folder.parent.mkdir(parents=True, exist_ok=True)
        posts = folder.with_suffix(".jsonl")
        posts.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        options = [
            "--output",
            folder,
            "--epochs=1",
            "--batch-size=16",
            "--replace" if masked else "--no-replace",
        ]
        options += ["--encoder", self.encoder(base) if base in ENCODERS else base] if base else []
        subprocess.run(
            [sys.executable, "-m", "monitor", "adapt", posts, *options], check=True, stdout=sys.stderr
        )
        return folder

    def _texts(self, name: str) -> list[str]:
        with (self.data / f"{name}.jsonl").open("rb") as lines:
            return [json.loads(line)["text"] for line in lines]
