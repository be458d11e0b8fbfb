"""The default method: a student, a teacher and character n-grams learn the labels, and then teach the pool.

Each encoder judges through Co-Decomp's per-concept classifiers. New knowledge has to come from somewhere,
so the student learns the pool from the joint answer of all views, and never from its own alone.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from monitor.detection.details import Details
from monitor.detection.featurizer import Featurizer
from monitor.detection.model import Model, teacher_from_bytes, teacher_to_bytes
from monitor.detection.task_file import POST
from monitor.detection.teacher import Teacher
from monitor.learning.bags import Floats, Ints
from monitor.learning.calibration import best_threshold, precision_curve
from monitor.learning.scoring import Committee, positivity, probabilities
from monitor.learning.views import CORRECTING, FRESH, Grams, blank
from monitor.training.course import Course
from monitor.training.description import described
from monitor.training.first_stage import first_stage_for
from monitor.training.fitting import Learned, card_of
from monitor.training.member import Member
from monitor.training.work import Work

# Each step's share of the seconds that are left when it starts.
STUDENT_READS, STUDENT_TUNES, TEACHER_READS, TEACHER_TUNES = 0.25, 0.2, 0.6, 0.6
# The teacher reads this many examples anyway. Beyond them, it skips what a starter's student is this sure of.
ALWAYS_READ, SURE = 300, 0.96
# The student's scores that go to a teacher that is not a starter's.
BAND = (0.05, 0.9)
# What a post of the pool is worth beside a label. A description's guesses are rough, and count for less,
# but all of them together for ALL_GUESSES labels at least.
POOL_WEIGHT, GUESS_WEIGHT, ALL_GUESSES = 0.2, 0.05, 50
# From this many posts, the pool also tunes the student's top layers.
LARGE_POOL = 1000
# The labels that are worth as much as the starter's threshold.
THRESHOLD_LABELS = 10


@dataclass
class Teaching:
    """`teachers` has the encoder of the starter's teacher or, with no starter, the sentence encoder.

    Arrays of log-odds have a row for each post of the course. An example's is from a twin that never saw it.
    """

    course: Course
    featurizer: Featurizer
    teachers: Featurizer | None
    starter: Model | None
    work: Work

    def run(self, like: Model | None = None) -> Learned:
        course, encoder = self.course, self.featurizer.encoder

        # 1. The student and the n-grams learn the examples.
        student = Member("student", course, self.featurizer, self.work)
        student.read(np.arange(len(course.texts)), STUDENT_READS, least=len(course.examples) + 1)
        if self.starter and isinstance(self.starter.judge, Committee):
            student.start(self.starter.judge, CORRECTING, self._grams.rows)
        else:
            student.start(blank(course.task.views, encoder.width, course.odds), FRESH, self._grams.rows)
        pool = student.among(course.pool)
        own = np.vstack([student.learn_examples(STUDENT_TUNES), student.log_odds(pool)])

        # 2. So does the teacher, which then labels the posts that the student is least sure of.
        teacher, theirs = self._teacher(own)
        taught = pool[~np.isnan(theirs[pool, 0])]

        # 3. The student learns the pool from their joint answers.
        if self._guesses:
            self._learn_guesses(student, taught, theirs[taught])
            own = np.vstack([theirs[course.examples], student.log_odds(pool)])
        joint = np.where(np.isnan(theirs), own, teacher.blend(own, theirs) if teacher else own)
        if len(taught) and not self._guesses:
            self._learn_pool(student, pool, taught, probabilities(joint))

        # 4. The scores that it would give as it serves place the threshold.
        chances = probabilities(np.where(teacher.is_asked(own)[:, None], joint, own) if teacher else own)
        chances[course.examples[~course.reached]] = np.eye(len(course.task.classes))[-1]
        if teacher and len(taught) and not self.starter:
            teacher = replace(teacher, weight=1 / 3)  # The student now holds much of what it knows.
        facts = {"unlabeled": len(pool), "pseudo_labels": len(taught)}
        model = self._model(student, teacher, 1 - chances[:, -1], facts)
        if not course.task.keywords:
            model = replace(model, first_stage=first_stage_for(course, 1 - chances[:, -1], model, like))
        return Learned(model, chances[: course.labels])

    @cached_property
    def _grams(self) -> Grams:
        return Grams(self.course.texts, len(self.course.task.classes))

    @property
    def _guesses(self) -> bool:
        return bool(self.teachers and not self.starter and self.course.needs_description)

    def _teacher(self, own: Floats) -> tuple[Teacher | None, Floats]:
        """With its log-odds, which are NaN for the posts that it did not read."""
        course, theirs = self.course, np.full(own.shape, np.nan)
        if not self.teachers:
            return None, theirs
        if saved := self.work.load("teacher"):
            self.work.seconds = saved["seconds"]
            return teacher_from_bytes(saved["teacher"]), saved["log_odds"].numpy()
        member, encoder = Member("teacher", course, self.teachers, self.work), self.teachers.encoder
        least = len(course.examples) if self._guesses else min(len(course.examples), ALWAYS_READ)
        member.read(self._doubtful(own), TEACHER_READS, least + 1)
        if not (teacher := self.starter and self.starter.teacher):
            prior = blank(course.task.views, encoder.width, course.odds)
            if course.task.description.strip():
                shift = None if self._guesses else course.odds
                prior = described(course.task, self.teachers, member.bags().views[POST], shift)
            teacher = Teacher(encoder.spec, prior, Details(), BAND, 1 / 3 if self._guesses else 0.5)
        member.start(teacher.judge, CORRECTING if self.starter else FRESH)
        theirs[course.examples] = member.learn_examples(TEACHER_TUNES)
        theirs[member.among(course.pool)] = member.log_odds(member.among(course.pool))
        teacher = replace(teacher, judge=member.fitted.committee, top=member.top)
        if len(course.task.classes) > 2 and len(course.examples):  # A sure positive may be of either class.
            teacher = replace(teacher, band=(teacher.band[0], 1.0))
        saved = {"teacher": teacher_to_bytes(teacher), "log_odds": torch.from_numpy(theirs)}
        self.work.save("teacher", saved | {"seconds": float(self.work.seconds)})
        return teacher, theirs

    def _doubtful(self, own: Floats) -> Ints:
        """The examples and then the pool, each with the most doubtful posts first."""
        if self._guesses:
            return np.arange(len(own))
        sureness, examples = probabilities(own).max(axis=1), len(self.course.examples)
        order = np.lexsort((sureness, np.arange(len(own)) >= examples))
        anyway = np.arange(len(own)) < max(min(examples, ALWAYS_READ), 1)
        return order[anyway | (sureness[order] < SURE)] if self.starter else order

    def _learn_pool(self, student: Member, pool: Ints, taught: Ints, joint: Floats) -> None:
        """Where the teacher was not asked, the student's own answer keeps it from drifting."""
        course = self.course
        self.work.progress("The student learns the pool", 0)
        targets = np.vstack([(course.targets + joint[course.examples]) / 2, joint[pool]])
        weights = np.append(course.weights, np.full(len(pool), POOL_WEIGHT))
        student.fitted = student.fit(np.append(course.examples, pool), targets, weights)
        if len(pool) >= LARGE_POOL and student.can_tune:
            random = np.random.default_rng(0)
            others = random.permutation(np.setdiff1d(pool, taught))[: len(taught) // 2]
            examples = random.permutation(course.examples)[: len(taught)]
            posts = random.permutation(np.concatenate([taught, others, examples]))
            student.top, student.fitted = student.tuned(
                student.fitted, posts, targets[posts], 1, "The student learns the pool"
            )

    def _learn_guesses(self, student: Member, taught: Ints, guesses: Floats) -> None:
        """Held back, it learns what the guesses have in common, and not their mistakes."""
        weight = np.clip(ALL_GUESSES / len(taught), GUESS_WEIGHT, 1)
        student.fitted = student.fit(taught, probabilities(guesses), np.full(len(taught), weight))
        # It is then made as sure as the teacher is, and to alert as often.
        wanted = positivity(guesses)
        scale = wanted.std() / max(positivity(student.log_odds(taught)).std(), wanted.std() / 20, 1e-6) or 1
        edge = np.quantile(positivity(scale * student.log_odds(taught)), np.mean(wanted < 0))
        student.fitted = student.fitted.rescaled(float(scale), np.full(guesses.shape[1], -edge))

    def _model(
        self, student: Member, teacher: Teacher | None, scores: Floats, facts: dict[str, int]
    ) -> Model:
        course, task, encoder = self.course, self.course.task, self.featurizer.encoder.spec
        card = card_of(task, course.classes[: course.labels], course.reached[: course.labels]) | facts
        card |= {"encoder": encoder.model, "layers": encoder.layers, "builds_on_starter": bool(self.starter)}
        card |= {"fine_tuned": False, "rounds": 0, "taught": True}
        return Model(
            task.name,
            0,
            task.classes,
            student.fitted.committee,
            encoder,
            round(self._threshold(scores[scores > 0]), 4),
            tuple(precision_curve(scores).round(4).tolist()),
            card | ({"teacher": teacher.encoder.model} if teacher else {}),
            details=self.starter.details if self.starter else Details(),
            teacher=teacher,
            top=student.top,
            ngrams=self._grams.model(student.fitted.grams, np.zeros(len(task.classes) - 1)),
        )

    def _threshold(self, scores: Floats) -> float:
        """A starter's scores are not yet true to these posts, so its threshold gives way only to labels."""
        if not self.starter:
            return 0.5 if self._guesses else best_threshold(scores)
        usual, labels = self.starter.threshold, len(self.course.examples)
        return float(np.average([best_threshold(scores, usual), usual], weights=[labels, THRESHOLD_LABELS]))
