"""The serving student, corrected in a second by the newest labels, to choose the next posts to label."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from monitor.detection.features import Encoded, gather
from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detector import Detector
from monitor.learning.bags import Floats
from monitor.learning.scoring import Committee, positivity, probabilities
from monitor.learning.views import CORRECTING, Fitted, Views
from monitor.posts.labels import Label


class Opinions(NamedTuple):
    """`views` has a row of log-odds for each view, if the method has views."""

    scores: Floats
    views: Floats | None


class Trainer:
    """Keeps the vectors of the texts last asked about, and none of the texts. Any thread may ask."""

    def __init__(self, detector: Detector, serving: Model) -> None:
        self.task = detector.tasks[serving.task]
        self.threshold = detector.threshold(serving)
        self._detector, self._model = detector, serving
        self._reader = Reader([self.task], {})
        self._vectors: dict[int, Sequence[Floats]] = {}
        self._lock = threading.Lock()

    def suits(self, model: Model) -> bool:
        return model is self._model and self.task is self._detector.tasks[model.task]

    def reaches(self, text: str) -> bool:
        return self._reader.reaches(self.task, text)

    def is_encoded(self, text: str) -> bool:
        return not self._model.encoder or hash(text) in self._vectors

    def opinions(self, labels: Sequence[Label], texts: Sequence[str]) -> Opinions:
        """Of the texts, after labels that the model has not seen. All must reach the task.

        Class embeddings take too long to train, and so give the serving model's.
        """
        model = self._model
        if not isinstance(model.judge, Committee):
            return Opinions(1 - model.judge.predict_proba(texts)[:, -1], None)
        every = [*(label.post.text for label in labels), *texts]
        posts, classes = self._encoded(every), np.eye(len(model.classes))
        marks = [*(label.person for label in labels), *[None] * len(texts)]
        bags = gather(self.task, posts, posts[0].matrices[0].shape[1], marks)[0]
        # The n-grams keep their say, as one feature for each class, and learn nothing.
        said = model.ngrams(every) if model.ngrams else np.zeros((len(every), len(classes) - 1))
        views = Views(bags, sparse.csr_array(said), CORRECTING._replace(ngrams=0))
        targets = classes[[model.classes.index(label.label) for label in labels]]
        start = Fitted(model.judge, classes[:-1, :-1])
        fitted = views.fit(start, np.arange(len(labels)), targets, np.ones(len(labels)))
        asked = np.arange(len(labels), len(every))
        votes = [positivity(vote.log_odds) for vote in fitted.committee.votes(bags[asked]).values()]
        return Opinions(1 - probabilities(views.log_odds(fitted, asked))[:, -1], np.array(votes))

    def _encoded(self, texts: Sequence[str]) -> list[Encoded]:
        assert self._detector.featurizer and self._model.encoder
        featurizer = self._detector.featurizer.like(self._model.encoder, self._model.adapter)
        read = {hash(text): featurizer.reader.read_for(self.task, text) for text in texts}
        with self._lock:
            new = [key for key in read if key not in self._vectors]
            encoded = featurizer.encode([read[key] for key in new], self._model.top)
            known = self._vectors | {key: post.matrices for key, post in zip(new, encoded, strict=True)}
            self._vectors = {key: known[key] for key in read}
        return [Encoded(read[hash(text)], known[hash(text)]) for text in texts]
