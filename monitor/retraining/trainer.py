"""The serving student, corrected in a second by the newest labels, to choose the next posts to label."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from monitor.detection.features import Encoded, gather
from monitor.detection.model import Model
from monitor.detector import Detector
from monitor.learning.bags import Floats
from monitor.learning.scoring import Committee, positivity, probabilities
from monitor.learning.views import CORRECTING, Fitted, Views
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.training.languages import LanguageFinder, read_as
from monitor.training.parts import Part


class Opinions(NamedTuple):
    """`views` has a row of log-odds for each view, if the method has views."""

    scores: Floats
    views: Floats | None


class Trainer:
    """Keeps the vectors of the posts last asked about, and none of the texts. Any thread may ask.

    It takes posts with the language that `languages` found for them.
    """

    def __init__(self, detector: Detector, task: str) -> None:
        self.task, self.serving = detector.tasks[task], detector.models[task]
        self.languages = LanguageFinder(self.task)
        self._detector = detector
        self._vectors: dict[Part, dict[int, Sequence[Floats]]] = {part: {} for part in Part}
        self._lock = threading.Lock()

    @property
    def is_current(self) -> bool:
        name = self.task.name
        return self.serving is self._detector.models[name] and self.task is self._detector.tasks[name]

    def model(self, part: Part) -> Model:
        return self._detector.model_for(self.task.name, part.languages(self.task)[0])

    def threshold(self, part: Part) -> float:
        return self._detector.threshold(self.model(part))

    def is_encoded(self, post: Post) -> bool:
        return not self.serving.encoder or any(_key(post) in known for known in self._vectors.values())

    def opinions(self, part: Part, labels: Sequence[Label], posts: Sequence[Post]) -> Opinions:
        """A part's, of the posts, after labels that it has not seen. All must reach the task.

        Class embeddings take too long to train, and so give the serving model's.
        """
        model, every = self.model(part), [*(label.post for label in labels), *posts]
        texts = [post.text for post in every]
        if not isinstance(model.judge, Committee):
            return Opinions(1 - model.judge.predict_proba(texts[len(labels) :])[:, -1], None)
        encoded, classes = self._encoded(part, model, every), np.eye(len(model.classes))
        marks = [*(label.person for label in labels), *[None] * len(posts)]
        bags = gather(self.task, encoded, encoded[0].matrices[0].shape[1], marks)[0]
        # The n-grams keep their say, as one feature for each class, and learn nothing.
        said = model.ngrams(texts) if model.ngrams else np.zeros((len(every), len(classes) - 1))
        views = Views(bags, sparse.csr_array(said), CORRECTING._replace(ngrams=0))
        targets = classes[[model.classes.index(label.label) for label in labels]]
        start = Fitted(model.judge, classes[:-1, :-1])
        fitted = views.fit(start, np.arange(len(labels)), targets, np.ones(len(labels)))
        asked = np.arange(len(labels), len(every))
        votes = [positivity(vote.log_odds) for vote in fitted.committee.votes(bags[asked]).values()]
        return Opinions(1 - probabilities(views.log_odds(fitted, asked))[:, -1], np.array(votes))

    def _encoded(self, part: Part, model: Model, posts: Sequence[Post]) -> list[Encoded]:
        assert self._detector.featurizer and model.encoder
        featurizer = self._detector.featurizer.like(model.encoder, model.adapter)
        languages = [read_as(self.task, post.lang) for post in posts]
        passages = featurizer.read(self.task, [post.text for post in posts], languages)
        read = dict(zip(map(_key, posts), passages, strict=True))
        with self._lock:
            new = [key for key in read if key not in self._vectors[part]]
            encoded = featurizer.encode([read[key] for key in new], model.top)
            known = self._vectors[part] | {key: post.matrices for key, post in zip(new, encoded, strict=True)}
            self._vectors[part] = {key: known[key] for key in read}
        return [Encoded(read[key], known[key]) for key in map(_key, posts)]


def _key(post: Post) -> int:
    return hash((post.text, post.lang))
