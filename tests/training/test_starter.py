from dataclasses import replace

from monitor.detection.task import load_task
from monitor.training import fitting
from monitor.training.starter import load_starter


def test_a_starter_of_class_embeddings_learns_the_shipped_examples_of_each_watched_language(monkeypatch):
    fit, languages = fitting.train_class_embeddings, set()

    def fit_on_a_few(task, *columns):
        languages.update(columns[-1])
        return fit(task, *(each[:100] for each in columns))

    monkeypatch.setattr(fitting, "train_class_embeddings", fit_on_a_few)
    starter = load_starter(replace(load_task("phm", ["en", "es"]), method="class-embeddings"), None)
    assert languages == {"en", "es"}
    assert starter.card["labels_without_keyword"] < 10
