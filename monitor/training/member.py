"""The student or the teacher while it learns: an encoder's views of the posts that it has read."""

import numpy as np
from scipy import sparse

from monitor.concepts.passages import Passage
from monitor.detection.features import Encoded, gather, instances, is_marked
from monitor.detection.featurizer import Featurizer
from monitor.encoder.adapter import Adapter
from monitor.encoder.top import States, Top, has_top
from monitor.learning.bags import Bags, Floats, Ints
from monitor.learning.calibration import calibrate
from monitor.learning.scoring import Committee, probabilities
from monitor.learning.views import CORRECTING, Fitted, Freedom, Views
from monitor.training.course import FEWEST_OF_A_CLASS, Course
from monitor.training.top_tuning import Drill, tune_top
from monitor.training.work import Work, cost

READ_AT_ONCE = 64
# Token states are kept for tuning only while they take less than this.
MOST_STATE_BYTES = 450e6
# With fewer examples, tuning the top layers adds nothing to correcting the classifiers.
FEWEST_FOR_TOP = 400
SMOOTHING = 0.04


class Member:
    """It reads once, and is then started. Its methods take and give posts by their place in the course."""

    def __init__(self, name: str, course: Course, featurizer: Featurizer, work: Work) -> None:
        self._name, self._course, self._featurizer, self._work = name, course, featurizer, work
        self._read: list[Encoded] = []
        self._below: list[list[States]] | None = [] if has_top(featurizer.encoder) else None
        self._rows = np.full(len(course.texts), -1)
        self.top: Adapter = {}

    def read(self, posts: Ints, share: float, least: int = 0) -> None:
        """In their order, as many as this share of the seconds left allows, but the first `least` anyway."""
        course, encoder = self._course, self._featurizer.encoder
        wanted: list[list[Passage]] = []
        spent, size = 0.0, 0
        for post in posts.tolist():
            reader = self._featurizer.reader_of(course.languages[post])
            passages = reader.read_for(course.task, course.texts[post]) or reader.whole(course.texts[post])
            tokens = sum(len(each.ids) for each in encoder.tokenizer(passages))
            if len(wanted) >= least and (
                spent + cost(encoder, tokens) > share * self._work.seconds
                or size + 2 * encoder.width * tokens > MOST_STATE_BYTES
            ):
                break
            spent, size = spent + cost(encoder, tokens), size + 2 * encoder.width * tokens
            wanted.append(passages)
        self._work.seconds = max(self._work.seconds - spent, 0)
        self._rows[posts[: len(wanted)]] = np.arange(len(wanted))
        self._below = self._below if size <= MOST_STATE_BYTES else None
        for first in self._work.through(range(0, len(wanted), READ_AT_ONCE), f"The {self._name} reads"):
            chunk = wanted[first : first + READ_AT_ONCE]
            if self._below is None:
                self._read += self._featurizer.encode(chunk)
                continue
            found = iter(self._featurizer.states([passage for post in chunk for passage in post]))
            for post in chunk:
                matrices, below = zip(*(next(found) for _ in post), strict=True)
                self._read.append(Encoded(post, matrices))
                self._below.append(list(below))

    def among(self, posts: Ints) -> Ints:
        """Those that it has read."""
        return posts[self._rows[posts] >= 0]

    def bags(self) -> Bags:
        """Of all that it has read, in that order."""
        marks = [self._course.mark(post) for post in self._posts.tolist()]
        return gather(self._course.task, self._read, self._featurizer.encoder.width, marks)[0]

    def start(self, prior: Committee, freedom: Freedom, grams: sparse.csr_array | None = None) -> None:
        """From this committee, with the course's n-grams as a further view if they are given."""
        own = sparse.csr_array((len(self._read), 0)) if grams is None else grams[self._posts]
        self._views, self._freedom = Views(self.bags(), own, freedom), freedom
        self.fitted = Fitted(prior, np.zeros((own.shape[1], len(prior.shift))))

    def log_odds(self, posts: Ints, fitted: Fitted | None = None) -> Floats:
        return self._views.log_odds(fitted or self.fitted, self._rows[posts])

    def fit(self, posts: Ints, targets: Floats, weights: Floats) -> Fitted:
        """What it would be after these posts. It stays as it is."""
        return self._views.fit(self.fitted, self._rows[posts], targets, weights)

    def learn_examples(self, share: float) -> Floats:
        """Returns each example's log-odds from a twin that never saw its fold; NaN for one not read."""
        course = self._course
        posts, held_out = self.among(course.examples), np.full(course.targets[:, 1:].shape, np.nan)
        twins = {}
        for fold in self._work.through(np.unique(course.folds[posts]).tolist(), f"The {self._name} learns"):
            held, rest = posts[course.folds[posts] == fold], posts[course.folds[posts] != fold]
            twins[fold] = self._fit_examples(rest)
            held_out[held] = self.log_odds(held, twins[fold])
        self.fitted = self._fit_examples(posts)
        if len(posts) >= FEWEST_FOR_TOP and len(twins) > 1 and self.can_tune:
            self._try_top(posts, min(twins), twins[min(twins)], held_out, share)
        judged = posts[course.reached[posts]]
        if np.bincount(course.classes[judged], minlength=len(course.task.classes)).min() < FEWEST_OF_A_CLASS:
            return held_out
        centre = held_out[judged].mean(axis=0)
        doubt = 0.5 if self._freedom is CORRECTING else 2
        scale, shift = calibrate(held_out[judged] - centre, course.classes[judged], 1, centre, doubt)
        self.fitted = self.fitted.rescaled(scale, shift - scale * centre)
        calibrated: Floats = scale * (held_out - centre) + shift
        return calibrated

    @property
    def can_tune(self) -> bool:
        return self._below is not None

    def tuned(
        self, start: Fitted, posts: Ints, targets: Floats, share: float, stage: str
    ) -> tuple[Adapter, Fitted]:
        """Its top layers and classifiers after these posts, of which the first matter most."""
        assert self._below
        course, encoder, drills = self._course, self._featurizer.encoder, []
        offsets = self._views.grams[self._rows[posts]] @ start.grams
        for post, offset, target in zip(posts.tolist(), offsets, targets, strict=True):
            passages = self._read[self._rows[post]].passages
            firsts, rows = np.cumsum([0, *(len(each.spans) + 1 for each in passages)]), []
            for view in start.committee.classifiers:
                bag = instances(course.task, view, passages)
                bag = [each for each in bag if is_marked(each, course.mark(post))] or bag
                rows.append([firsts[each.passage] + each.row for each in bag])
            target = (1 - SMOOTHING) * target + SMOOTHING * targets.mean(axis=0)
            drills.append(
                Drill(encoder.tokenizer(passages), self._below[self._rows[post]], rows, offset, target)
            )
        top, committee = tune_top(encoder, self.top, start.committee, drills, self._work, share, stage)
        return top, Fitted(committee, start.grams)

    def _try_top(self, posts: Ints, fold: int, twin: Fitted, held_out: Floats, share: float) -> None:
        """Tunes the top layers without one fold, and keeps them only if they judge that fold better."""
        course = self._course
        held, rest = posts[course.folds[posts] == fold], posts[course.folds[posts] != fold]
        top, fitted = self.tuned(
            twin, rest, course.targets[rest], share, f"The {self._name} tunes its top layers"
        )
        before, rows = held_out[held], self._rows[held]
        bags = gather(course.task, self._through(top, rows), self._featurizer.encoder.width)[0]
        after = Views(bags, self._views.grams[rows], self._freedom).log_odds(fitted, np.arange(len(held)))
        if _loss(after, course.classes[held]) < _loss(before, course.classes[held]):
            self._read = self._through(top, np.arange(len(self._read)))
            self._views = Views(self.bags(), self._views.grams, CORRECTING._replace(vectors=1))
            self.top, self.fitted, held_out[held] = top, fitted, after
            self.fitted = self._fit_examples(held)

    def _through(self, top: Adapter, rows: Ints) -> list[Encoded]:
        assert self._below
        encoder, posts = self._featurizer.encoder, [self._read[row].passages for row in rows]
        below = [states for row in rows for states in self._below[row]]
        matrices = iter(
            Top(encoder, top).encode(encoder.tokenizer([each for post in posts for each in post]), below)
        )
        return [Encoded(post, [next(matrices) for _ in post]) for post in posts]

    def _fit_examples(self, posts: Ints) -> Fitted:
        return self.fit(posts, self._course.targets[posts], self._course.weights[posts])

    @property
    def _posts(self) -> Ints:
        return np.argsort(self._rows, kind="stable")[np.sum(self._rows < 0) :]


def _loss(log_odds: Floats, classes: Ints) -> float:
    """At their best scale, as they are calibrated afterwards."""
    scale, shift = calibrate(log_odds, classes, 1, np.zeros(log_odds.shape[1]))
    return -float(np.log(probabilities(scale * log_odds + shift)[np.arange(len(classes)), classes]).mean())
