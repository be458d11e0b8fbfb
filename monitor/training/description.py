"""A teacher for a task with no starter: a sentence encoder, told the task's description."""

import numpy as np
import structlog

from monitor.concepts.passages import passages
from monitor.detection.featurizer import Featurizer
from monitor.detection.task import Task
from monitor.detection.task_file import POST
from monitor.encoder.spec import MULTILINGUAL, PINNED, EncoderSpec
from monitor.learning.bags import Floats, View
from monitor.learning.scoring import Committee, Linear
from monitor.learning.views import blank

_MODEL = "sentence-transformers/all-mpnet-base-v2"
# It masks no drug's name, as a description may turn on one.
SENTENCE_ENCODER = EncoderSpec(_MODEL, PINNED[_MODEL], None, {}, "e66a7a536ef8635f")
# For other languages: the multilingual student's encoder, without the starters' tuning.
MULTILINGUAL_SENTENCES = EncoderSpec(MULTILINGUAL, PINNED[MULTILINGUAL], None, {}, "6c08d04e391ce7ec")

# The rest was chosen on development events. With no labels, a post is positive if its cosine to the
# description lies this many deviations above the mean. Unrelated posts seldom reach the lower bound.
STANDS_OUT, COSINES = 0.9, (0.27, 0.34)
FEWEST_POSITIVE = 3
# What any description says. Left in, it would draw every post that reads like a report.
FRAME = "A post reports something."
# The log-odds that one deviation of likeness is worth: alone, and beside labels of every class.
ALONE, BESIDE_LABELS = 2.5, 0.6


def described(task: Task, featurizer: Featurizer, posts: View, shift: Floats | None) -> Committee:
    """Judges by likeness to the description, and with several positive classes also to their names.

    `shift` has the log-odds of the classes among the labels. Without it, the posts show the base rate.
    """
    names = [name.replace("_", " ").replace("-", " ") for name in task.classes[:-1]]
    # A single class may be named anything, such as "positive".
    texts = [FRAME, task.description, *(names if len(names) > 1 else ())]
    frame, *sentences = (
        _unit(matrix[0]) for matrix in featurizer.vectors([passages(text, [])[0] for text in texts])
    )
    wanted, usual = np.array([sentences[0] - frame / 2, *sentences[1:]]), _unit(posts.vectors.mean(axis=0))
    # What all of these posts have in common tells none from another.
    weights = _standard((wanted - np.outer(wanted @ usual, usual)).T, posts)
    weights = _standard(weights[:, :1] / 2 + weights[:, 1:], posts) if len(names) > 1 else weights
    bias = -(posts.vectors @ weights).mean(axis=0)
    strength = BESIDE_LABELS
    if shift is None:
        likeness = np.logaddexp.reduce(ALONE * (posts.vectors @ weights + bias), axis=1)
        cosines = (_unit(posts.vectors) @ np.transpose(sentences)).max(axis=1)
        rate = _base_rate(np.maximum.reduceat(cosines, posts.starts))
        edge = np.quantile(np.maximum.reduceat(likeness, posts.starts), 1 - rate)
        strength, shift = ALONE, np.full(len(names), -edge)
    nothing = blank(task.views, len(weights), shift)
    return Committee({**nothing.classifiers, POST: Linear(strength * weights, strength * bias)}, 1.0, shift)


def _base_rate(cosines: Floats) -> float:
    found = int(np.sum(cosines > np.clip(cosines.mean() + STANDS_OUT * cosines.std(), *COSINES)))
    if found < FEWEST_POSITIVE:
        structlog.get_logger().warning(
            "Hardly any post is like the description, so the model will be poor. Word it as a post's "
            "content would be summed up, give more posts, or label some."
        )
    return min(max(found, FEWEST_POSITIVE) / len(cosines), 0.6)


def _standard(directions: Floats, posts: View) -> Floats:
    """Scaled so that the posts have a deviation of 1 along each."""
    standard: Floats = directions / ((posts.vectors @ directions).std(axis=0) + 1e-6)
    return standard


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit
