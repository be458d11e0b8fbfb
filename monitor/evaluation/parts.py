"""A method that is run once for each part of a model, on the posts in that part's languages."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from monitor.evaluation.method import Method, Prediction, Predictor, Training
from monitor.evaluation.workbench import Workbench
from monitor.training.parts import Part


def by_part(bench: Workbench, encoder: str, build: Callable[[Part], Method]) -> Method:
    """A post in a language that the task does not watch teaches nothing, and scores 0."""
    methods = {part: build(part) for part in bench.parts(encoder)}

    def places(part: Part, texts: Sequence[str]) -> list[int]:
        return [at for at, text in enumerate(texts) if part.takes(bench.task, bench.languages.get(text))]

    def share(part: Part, training: Training) -> Training:
        own, earlier = places(part, training.texts), training.earlier and share(part, training.earlier)
        return replace(
            training,
            texts=[training.texts[at] for at in own],
            labels=training.labels[own],
            people=[training.people[at] for at in own],
            unlabeled=[training.unlabeled[at] for at in places(part, training.unlabeled)],
            earlier=earlier if earlier and earlier.texts else None,
        )

    def fit(training: Training) -> Predictor:
        fitted = {part: method.fit(share(part, training)) for part, method in methods.items()}

        def predict(texts: Sequence[str]) -> Prediction:
            scores, labels = np.zeros(len(texts)), np.full(len(texts), training.classes - 1)
            for part, predictor in fitted.items():
                if own := places(part, texts):
                    found = predictor([texts[at] for at in own])
                    scores[own], labels[own] = found.scores, found.labels
            return Prediction(scores, labels)

        return predict

    return Method(
        " ".join([*(method.identity for method in methods.values()), bench.languages_digest]),
        fit,
        any(method.needs_labels for method in methods.values()),
        all(method.learns_in_stages for method in methods.values()),
    )
