"""What labels, unlabelled posts and a sentence gain: python -m benchmarks.learning DATA_DIR [PART ...]

Each run trains as `monitor train` does, and judges held-out posts as the daemon does. Its figures are kept
in the cache, so a stopped benchmark resumes. Empty the cache after a change to the training.
"""

import argparse
import json
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, precision_recall_curve
from sklearn.model_selection import cross_val_predict

from benchmarks.accuracy_runs import TASKS
from monitor.detection.batch import Serving, judge_batch
from monitor.detection.model import Model
from monitor.detection.task import Task, load_task
from monitor.detector import Detector
from monitor.evaluation.metrics import f1_precision_recall
from monitor.evaluation.report import markdown
from monitor.evaluation.workbench import Workbench
from monitor.logs import configure_logs
from monitor.posts.labels import Label, read_labels
from monitor.posts.post import Post
from monitor.retraining.lessons import from_file
from monitor.retraining.review import next_posts
from monitor.retraining.trainer import Trainer
from monitor.settings import load_settings
from monitor.training.learn import learn
from monitor.training.starter import load_starter

MOST_TESTED, POOL, LABELS = 3000, 5000, 100
# Settings were chosen on the floods in Colorado and Queensland, and on typhoon Yolanda.
EVENTS = ("2013_alberta_floods", "2013_australia_bushfire", "2013_west_texas_explosion")
SENTENCES = {
    "Caution and advice": "A post gives a warning, caution or advice about a disaster.",
    "Donations and volunteering": "A post asks for or offers donations, supplies or volunteers.",
    "Infrastructure and utilities": (
        "A post reports damage to buildings, roads or utilities, or interrupted services."
    ),
    "Sympathy and support": "A post expresses sympathy, prayers or emotional support.",
}
# A rarer class leaves a hundred labels with hardly a positive one.
RAREST = 0.05
Figures = dict[str, float]


@dataclass(frozen=True)
class Lab:
    data: Path
    folder: Path
    draws: int

    def mean(self, name: str, run: Callable[[np.random.Generator], Figures]) -> Figures:
        found = []
        for draw in range(self.draws):
            file = self.folder / "learning" / f"{name} {draw}.json"
            if not file.is_file():
                start = time.process_time()
                figures = run(np.random.default_rng(draw)) | {"seconds": time.process_time() - start}
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(json.dumps(figures))
            found.append(json.loads(file.read_text()))
        return {key: fmean(each[key] for each in found) for key in found[0]}

    def split(self, name: str) -> tuple[Task, list[Label], list[Label]]:
        """Tested are the test split, or folds 7 to 9, or else 30%. No setting was chosen on those."""
        task = load_task(TASKS[name])
        rows = sorted(read_labels(self.data / f"{name}.jsonl", task.classes), key=_shuffling)

        def is_tested(row: Label) -> bool:
            fold = _shuffling(row) % 10 if row.fold is None else row.fold
            return row.split == "test" if row.split else fold >= 7

        return task, [row for row in rows if not is_tested(row)], list(filter(is_tested, rows))[:MOST_TESTED]

    def train(self, task: Task, labels: Sequence[Label], pool: Sequence[Label]) -> Model:
        posts = [row.post for row in pool]
        return learn(self._settings, task, labels, posts, featurizer=self._featurizer(task)).model

    def starter(self, task: Task) -> Model:
        return load_starter(task, self._featurizer(task))

    def chosen(self, task: Task, rows: Sequence[Label], random: np.random.Generator) -> list[Label]:
        """Those that `monitor label` offers, ten at a time."""
        detector = Detector([task], self._featurizer(task), self._settings)
        detector.activate(self.starter(task))
        trainer, by_id, labels = Trainer(detector, task.name), {row.post.id: row for row in rows}, []
        posts = [rows[at].post for at in random.permutation(len(rows))[: self._settings.retraining.pool_size]]
        while len(labels) < LABELS:
            offers = next_posts(trainer, from_file(task, labels), posts, 10, random)
            labels += [by_id[offer.post.id] for offer in offers]
        return labels

    def test(self, task: Task, model: Model, rows: Sequence[Label], title: str) -> Figures:
        """With the teacher, and as with --fast."""
        featurizer, figures = self._featurizer(task), {}
        serving = Serving.open(task, model, model.threshold, featurizer.reader, featurizer)
        truth = np.array([task.classes.index(row.label) for row in rows])
        for name, judge in ((title, serving), (f"{title}, student", serving._replace(teacher=None))):
            judged = judge_batch([row.post.text for row in rows], [judge])
            results = [found[0] if found else serving.blank() for found in judged]
            answers = np.array([task.classes.index(result.label) for result in results])
            figures[name] = f1_precision_recall(truth, answers, len(task.classes) - 1)[0]
            scores = [result.score for result in results]
            figures[f"{name}, AP"] = average_precision_score(truth < len(task.classes) - 1, scores)
        return figures

    def new_tasks(self) -> Iterator[tuple[str, Task, list[Label]]]:
        with (self.data / "crisislex_t26.jsonl").open("rb") as lines:
            posts = [row for row in map(json.loads, lines) if row["orig_label"] != "Not labeled"]
        for event in EVENTS:
            for kind, sentence in SENTENCES.items():
                file = self.folder / f"{kind.split()[0].lower()}.yaml"
                file.write_text(f"description: {sentence}\nclasses: [{file.stem}, none]\n")
                rows = [
                    Label(Post(row["id"], row["text"]), file.stem if row["orig_label"] == kind else "none")
                    for row in posts
                    if row["topic"] == event
                ]
                if fmean(row.label != "none" for row in rows) >= RAREST:
                    yield f"{event}, {file.stem}", load_task(file), rows

    @property
    def _settings(self):
        return load_settings(state=self.folder)

    def _featurizer(self, task: Task):
        return _shared(task.starter or "", self.folder).for_tasks([task])


@cache
def _shared(starter: str, folder: Path):
    return Workbench(load_task(starter or "phm"), load_settings().encoder, folder).featurizer(starter=True)


def _shuffling(row: Label) -> int:
    return zlib.crc32(row.post.text.encode(errors="replace"))


def _on_a_set(lab: Lab, name: str, lesson: Callable, random: np.random.Generator) -> Figures:
    task, rows, tested = lab.split(name)
    model = lab.train(task, *lesson(task, [rows[at] for at in random.permutation(len(rows))], random))
    return lab.test(task, lab.starter(task), tested, "Starter") | lab.test(task, model, tested, "Trained")


def _table(lab: Lab, part: str, sets: Sequence[str], lesson: Callable, columns: Sequence[str]) -> str:
    found = {name: lab.mean(f"{part} {name}", partial(_on_a_set, lab, name, lesson)) for name in sets}
    return _markdown(found, columns)


def _markdown(found: dict[str, Figures], columns: Sequence[str]) -> str:
    found["Mean"] = {column: fmean(each[column] for each in found.values()) for column in columns}
    return markdown(
        ["F1", *columns], [[name, *(f"{each[c]:.3f}" for c in columns)] for name, each in found.items()]
    )


def hundred(lab: Lab) -> str:
    def lesson(task, rows, random):
        labels = lab.chosen(task, rows[:POOL], random)
        return labels, [row for row in rows[:POOL] if row not in labels]

    columns = ("Starter", "Trained", "Starter, AP", "Trained, AP", "Starter, student", "Trained, student")
    return _table(lab, "hundred", ("phm2017", "flu", "adr", "crisis_other"), lesson, columns)


def everything(lab: Lab) -> str:
    sets, columns = (
        ("phm2017", "flu", "smm4h2017_intake", "smm4h2017_adr"),
        ("Starter", "Trained", "Trained, student"),
    )
    return _table(replace(lab, draws=1), "everything", sets, lambda task, rows, _: (rows, []), columns)


def unlabelled(lab: Lab) -> str:
    sets = ("phm2017", "flu", "adr", "crisis_other", "crisis_california", "smm4h2017_intake")
    columns = ("Starter, student", "Trained, student", "Starter", "Trained")
    return _table(lab, "unlabelled", sets, lambda task, rows, _: ([], rows[:POOL]), columns)


def _ngrams(labels: Sequence[Label], pool: Sequence[Label], tested: Sequence[Label]) -> Figures:
    """TF-IDF of 3 to 5 characters. The threshold is the best in cross-validation, or else in hindsight."""
    known, others, asked = ([row.post.text for row in rows] for rows in (labels, pool, tested))
    classes, truth = (np.array([row.label != "none" for row in rows]) for rows in (labels, tested))
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit(
        known + others
    )
    regression, features = LogisticRegression(C=10, class_weight="balanced"), vectoriser.transform(known)

    def best(truth, scores):
        precision, recall, thresholds = precision_recall_curve(truth, scores)
        f1 = 2 * precision * recall / (precision + recall + 1e-9)
        return f1.max(), thresholds[f1.argmax()]

    held_out = cross_val_predict(regression, features, classes, method="decision_function")
    scores = regression.fit(features, classes).decision_function(vectoriser.transform(asked))
    alerts = scores >= best(classes, held_out)[1]
    return {
        "N-grams": 2 * np.sum(alerts & truth) / (alerts.sum() + truth.sum()),
        "N-grams, hindsight": best(truth, scores)[0],
    }


def new(lab: Lab) -> str:
    def run(task, rows, random):
        rows = [rows[at] for at in random.permutation(len(rows))]
        tested, labels, pool = np.split(
            np.array(rows, object), [len(rows) * 2 // 5, len(rows) * 2 // 5 + LABELS]
        )
        taught, told = lab.train(task, [*labels], [*pool]), lab.train(task, [], [*labels, *pool])
        figures = lab.test(task, taught, tested, "100 labels") | lab.test(task, told, tested, "A sentence")
        return figures | _ngrams(labels, pool, tested)

    found = {name: lab.mean(name, partial(run, task, rows)) for name, task, rows in lab.new_tasks()}
    columns = (
        "N-grams",
        "N-grams, hindsight",
        "100 labels",
        "100 labels, student",
        "A sentence",
        "A sentence, student",
    )
    return _markdown(found, columns)


PARTS = {part.__name__: part for part in (hundred, everything, unlabelled, new)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="as for monitor evaluate")
    arguments, settings = parser.parse_args(), load_settings()
    configure_logs(settings.log)
    lab = Lab(arguments.data_dir, arguments.cache or settings.state / "evaluation", arguments.draws)
    lab.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or PARTS:
        print(f"{name}\n\n{PARTS[name](lab)}\n", flush=True)


if __name__ == "__main__":
    main()
