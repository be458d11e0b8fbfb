"""Training the tagger on the frozen encoder's vectors."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from monitor.detection.extraction import Worded, read_words
from monitor.encoder.encoder import Encoder
from monitor.encoder.token_vectors import TokenVectors
from monitor.facts.clues import CLUES, GAZETTEER_COLUMNS, LIST_COLUMNS, find_clues, words_of
from monitor.facts.grammar import grammar_of
from monitor.facts.spans import TAGS
from monitor.facts.tagger import Tagger, read_layers
from monitor.progress import progress
from monitor.training.tagging.marks import Marked

EPOCHS, BATCH, RATE = 8, 48, 2e-3
CHUNK = 256
# Only counts can be tolls, and only medicines blamed. Such words are few, so each weighs more.
_RARE: dict[str, str] = {"dead": "count", "injured": "count", "missing": "count", "blamed": "drugs"}
_RARE_WEIGHT = 3
# A post is also studied in lower case and as a headline, with its vectors as they are.
_CASES: Sequence[Callable[[str], str]] = (str, str.lower, str.capitalize)
_CASE_SHARES = (0.68, 0.25, 0.07)
_WITHOUT_GAZETTEER, _WITHOUT_VECTOR = 0.1, 0.06


class Lesson(NamedTuple):
    """A row for each word. `clues` has a matrix for each of the cases. A target that is not known is NaN."""

    vectors: NDArray[np.float16]
    clues: Sequence[NDArray[np.bool_]]
    targets: NDArray[np.float32]


class Plan(NamedTuple):
    """The layers to read: the lower ones still know the word, and the top one what is claimed.

    `without_lists` is the share of posts studied as if their language had no word lists.
    """

    layers: tuple[int, ...]
    without_lists: float


BASE, MULTILINGUAL = Plan((2, 4, 6), 0), Plan((4, 8, 12), 0.25)


def lessons_of(encoder: Encoder, plan: Plan, posts: Sequence[Marked]) -> list[Lesson]:
    """A text that recurs is encoded once."""
    texts = defaultdict[str, dict[str, None]](dict)
    for post in posts:
        texts[post.language][post.text] = None
    chunks = [
        (language, list(own)[first : first + CHUNK])
        for language, own in texts.items()
        for first in range(0, len(own), CHUNK)
    ]
    read = {}
    for language, chunk in progress(chunks, "Encoding"):
        tokens = TokenVectors(encoder, partial(read_layers, plan.layers))
        for text, each in zip(chunk, read_words(chunk, language, tokens), strict=True):
            read[language, text] = each._replace(vectors=each.vectors.astype(np.float16))
    return [_lesson(post, read[post.language, post.text]) for post in posts]


def _lesson(post: Marked, read: Worded) -> Lesson:
    words, grammar = read.words, grammar_of(post.language)
    clues = [
        find_clues([replace(word, term=case(word.term or "")) for word in words], read.keywords, grammar)
        for case in _CASES
    ]
    targets = np.full((len(words), len(TAGS)), np.nan, np.float32)
    targets[:, [TAGS.index(tag) for tag in post.complete - {"first"}]] = 0
    for start, end, tag in post.unsure:
        targets[words_of(words, start, end), TAGS.index(tag)] = np.nan
    for start, end, tag in post.marks:
        span = words_of(words, start, end)
        targets[span, TAGS.index(tag)] = 1
        if tag not in _RARE:
            targets[span, TAGS.index("first")] = np.arange(span.start, span.stop) == span.start
    for tag, clue in _RARE.items():
        targets[~clues[0][:, CLUES.index(clue)], TAGS.index(tag)] = np.nan
    return Lesson(read.vectors, clues, targets)


def fit(encoder: Encoder, plan: Plan, lessons: Sequence[Lesson]) -> Tagger:
    torch.manual_seed(0)
    random, tagger = Random(0), Tagger(encoder.spec, plan.layers, encoder.width)
    sample = torch.from_numpy(np.concatenate([each.vectors for each in lessons[::20]])).float()
    mean, spread = sample.mean(0), sample.std(0)
    batches = [batch for _ in range(EPOCHS) for batch in _batches(lessons, random)]
    optimizer = torch.optim.AdamW(tagger.parameters(), RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, len(batches), pct_start=0.1)
    weights = torch.tensor([_RARE_WEIGHT if tag in _RARE else 1 for tag in TAGS])
    for batch in progress(batches, "Training"):
        vectors, clues, targets = _varied(batch, plan, random)
        narrow = tagger.narrow(vectors.sub_(mean).div_(spread)) * (
            torch.rand(len(clues), 1) > _WITHOUT_VECTOR
        )
        log_odds = tagger(narrow, clues, torch.tensor([len(each.targets) for each in batch]))
        losses = functional.binary_cross_entropy_with_logits(log_odds, targets.nan_to_num(), reduction="none")
        optimizer.zero_grad()
        ((losses * weights * ~targets.isnan()).sum() / BATCH).backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    tagger.eval().requires_grad_(False)
    # From now on the first layer does the standardising itself.
    tagger.narrow.weight.div_(spread)
    tagger.narrow.bias.sub_(tagger.narrow.weight @ mean)
    return tagger


def _batches(lessons: Sequence[Lesson], random: Random) -> list[list[Lesson]]:
    shuffled = random.sample(lessons, len(lessons))
    return [shuffled[first : first + BATCH] for first in range(0, len(shuffled), BATCH)]


def _varied(batch: Sequence[Lesson], plan: Plan, random: Random) -> tuple[Tensor, Tensor, Tensor]:
    """Vectors, clues and targets. Some posts lose the gazetteer, which lacks many a village."""
    clues = [random.choices(each.clues, _CASE_SHARES)[0].copy() for each in batch]
    for own in clues:
        own[:, GAZETTEER_COLUMNS] &= random.random() > _WITHOUT_GAZETTEER
        own[:, LIST_COLUMNS] &= random.random() >= plan.without_lists
    vectors, targets = [each.vectors for each in batch], [each.targets for each in batch]
    first, second, third = (torch.from_numpy(np.concatenate(part)) for part in (vectors, clues, targets))
    return first.float(), second, third
