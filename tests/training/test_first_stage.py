import random

import numpy as np

from monitor.training.first_stage import fit_first_stage

WORDS = ["my", "the", "today", "so", "very", "again", "work", "home", "cat", "tea", "rain", "game", "lunch"]


def posts(count, telling, seed):
    draw = random.Random(seed)
    return [" ".join([*draw.choices(WORDS, k=8), draw.choice(telling)]) for _ in range(count)]


def test_it_passes_unseen_positive_posts_and_stops_most_others():
    texts = posts(100, ["blackout", "power cut"], 0) + posts(300, WORDS, 1)
    stage = fit_first_stage(texts, np.arange(400) < 100)
    assert np.mean(stage(posts(200, ["blackout", "power cut"], 2)) >= 0) > 0.95
    assert np.mean(stage(posts(200, WORDS, 3)) >= 0) < 0.1


def test_with_few_positive_posts_there_is_none():
    assert fit_first_stage(posts(400, WORDS, 0), np.arange(400) < 10) is None
