from collections import Counter

import numpy as np

from monitor.learning.querying import choose

SCORES = np.linspace(0.001, 0.999, 1000)


def chosen(count, views=None, scores=SCORES):
    return choose(scores, 0.3, views, count, np.random.default_rng(0))


def test_most_posts_lie_at_the_threshold_and_one_in_five_is_random():
    picks = chosen(100)
    assert Counter(why for _, why in picks)["random"] == 20
    assert all(abs(SCORES[post] - 0.3) < 0.06 for post, why in picks if why != "random")
    assert np.ptp([SCORES[post] for post, why in picks if why == "random"]) > 0.6


def test_a_post_on_which_the_views_disagree_is_offered():
    views = np.array([SCORES, SCORES])
    views[:, 350] = 1, 0
    assert (350, "disputed") in chosen(5, views)


def test_no_post_is_offered_twice_when_there_are_too_few():
    assert sorted(post for post, _ in chosen(10, np.ones((2, 3)), SCORES[:3])) == [0, 1, 2]
