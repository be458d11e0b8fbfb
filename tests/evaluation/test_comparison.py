from dataclasses import replace

import numpy as np
import pytest

from monitor.errors import UserError
from monitor.evaluation.comparison import compare
from monitor.evaluation.method import Method, Prediction
from monitor.evaluation.protocol import Example, Protocol
from monitor.evaluation.report import table
from monitor.evaluation.runs import Runs

POSTS = [Example(f"post {number}", number % 2, fold=number // 10) for number in range(40)]


def recorder(name, seen, stop_at=None):
    def fit(training):
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        seen.append(training.texts)
        return lambda texts: Prediction.likeliest(
            np.random.default_rng(training.seed).dirichlet([1, 1], len(texts))
        )

    return {name: Method(name, fit)}


def run(folder, methods, posts=POSTS, counts=(10,)):
    return list(compare(posts, 2, methods, counts, Protocol(repeats=2), Runs(folder)))


def test_every_method_gets_the_same_draws(tmp_path):
    first, second = [], []
    run(tmp_path, recorder("a", first) | recorder("b", second))
    assert first == second
    assert len(set(map(tuple, first))) == 8


def test_a_stopped_run_resumes_to_the_same_figures(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, recorder("a", [], stop_at=5))
    resumed = run(tmp_path, recorder("a", fitted := []))
    assert len(fitted) == 3
    assert resumed[0].to_json() == run(tmp_path / "afresh", recorder("a", []))[0].to_json()


def test_a_changed_post_or_a_damaged_file_is_run_again(tmp_path):
    run(tmp_path, recorder("a", []))
    next(tmp_path.iterdir()).write_bytes(b"cut")
    run(tmp_path, recorder("a", fitted := []))
    assert len(fitted) == 1
    run(tmp_path, recorder("a", fitted := []), [replace(POSTS[0], text="edited"), *POSTS[1:]])
    assert len(fitted) == 8


def test_counts_that_cannot_be_drawn_become_all_and_a_learner_skips_zero(tmp_path):
    rows = run(tmp_path, recorder("a", []), counts=(0, 10, 100, None))
    assert [(row.labels, row.drawn) for row in rows] == [(10, 10), (None, 30)]


@pytest.mark.parametrize(("counts", "cause"), [((1,), "at least 2"), ((0,), "works with 0 labels")])
def test_too_few_labels_are_refused(tmp_path, counts, cause):
    with pytest.raises(UserError, match=cause):
        run(tmp_path, recorder("a", []), counts=counts)


def test_a_topics_name_stays_text_in_the_table(tmp_path):
    rows = run(tmp_path, recorder("a", []), [replace(post, topic="a|b\x1b[2J\n") for post in POSTS])
    assert r"| a\|b\x1b[2J\n |" in table(rows)
