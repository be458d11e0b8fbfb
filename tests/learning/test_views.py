import random

import numpy as np
import pytest

from monitor.learning.bags import Bags, View
from monitor.learning.ngrams import hashed
from monitor.learning.views import FRESH, Fitted, Grams, Views, blank

TEXTS = [
    f"the {thing} {state}"
    for state in ("is broken", "works well")
    for thing in ("tap", "oven", "lamp", "door")
]
BROKEN = np.eye(2)[[0] * 4 + [1] * 4]
ALL = np.arange(len(TEXTS))


def fitted(vectors, targets, weight=5.0):
    grams, counts = Grams(TEXTS), np.full(len(TEXTS), len(vectors) // len(TEXTS))
    views = Views(Bags({"post": View(vectors, counts, np.zeros(len(vectors), bool))}), grams.rows, FRESH)
    start = Fitted(blank(["post"], vectors.shape[1], np.zeros(1)), np.zeros((grams.rows.shape[1], 1)))
    return grams, views, views.fit(start, ALL, targets, np.full(len(TEXTS), weight))


def test_the_ngrams_learn_what_the_vectors_cannot_show_and_serve_as_they_were_fitted():
    grams, _, found = fitted(np.ones((8, 2)), BROKEN)
    stored = grams.model(found.grams, np.zeros(1))
    assert stored(TEXTS) == pytest.approx(grams.rows @ found.grams, abs=0.01)
    broken, working = stored(["my chair is BROKEN", "my chair works"])[:, 0]
    assert broken > 0 > working


def test_soft_labels_are_learned_as_chances():
    _, views, found = fitted(BROKEN, 0.2 + 0.6 * BROKEN, weight=1000)
    assert views.log_odds(found, ALL)[:, 0] == pytest.approx(np.log([4] * 4 + [1 / 4] * 4), abs=0.02)


def test_a_second_fit_keeps_what_the_first_learned():
    _, views, first = fitted(np.ones((8, 2)), BROKEN)
    second = views.fit(first, ALL[:1], BROKEN[:1], np.array([0.01]))
    assert views.log_odds(second, ALL) == pytest.approx(views.log_odds(first, ALL), abs=0.02)


def test_wording_that_one_post_alone_has_leaves_no_trace():
    grams = Grams([*TEXTS, "Zebediah Quirk is broken"])
    assert not grams.model(np.ones((grams.rows.shape[1], 1)), np.zeros(1))(["Zebediah Quirk"]).any()


def test_the_ngrams_of_many_classes_still_fit_in_a_record():
    grams = Grams(TEXTS, classes=200)
    assert grams.model(np.ones((grams.rows.shape[1], 199)), np.zeros(199)).weights.nbytes <= 2**21


def test_stored_weights_keep_their_buckets():
    assert hashed("Flu @someone https://example.org", 2**17)[0].tolist() == [
        2582,
        66674,
        119055,
        91627,
        67521,
        103444,
    ]


def test_any_text_has_ngrams_of_bounded_weight():
    draw = random.Random(0)
    for length in (0, 1, 2, 3, 50, 20_000):
        buckets, share = hashed("".join(chr(draw.randrange(0x110000)) for _ in range(length)), 1000)
        assert all(0 <= bucket < 1000 for bucket in buckets) and len(buckets) * share < 30.001
