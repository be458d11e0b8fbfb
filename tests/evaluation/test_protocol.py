from collections import Counter
from dataclasses import replace

import pytest

from monitor.errors import UserError
from monitor.evaluation.protocol import Example, Protocol, trials

POSTS = [Example(f"post {number}", int(number % 5 > 0)) for number in range(200)]


def draws(examples, **protocol):
    return list(trials(examples, 2, Protocol(**protocol)))


def test_ten_stratified_folds_test_each_post_once():
    tests = draws(POSTS)
    assert Counter(text for trial in tests for text in trial.texts) == Counter(post.text for post in POSTS)
    assert [sorted(trial.truth.tolist()) for trial in tests] == [[0] * 4 + [1] * 16] * 10


def test_the_training_folds_are_labelled_or_unlabelled_and_the_test_fold_is_neither():
    for trial in draws(POSTS, labels=30):
        training = trial.training
        assert len(training.texts) == 30
        assert sorted(training.texts + training.unlabeled + trial.texts) == sorted(
            post.text for post in POSTS
        )


def test_a_copy_of_a_test_post_is_not_trained_on_even_if_the_file_puts_it_in_another_fold():
    posts = [replace(post, fold=number % 2) for number, post in enumerate(POSTS)] + [
        Example(" POST  0", 0, fold=1)
    ]
    (trial,) = draws(posts, labels=None, folds=(0,))
    assert trial.texts == [post.text for post in POSTS[::2]]
    assert sorted(trial.training.texts) == sorted(post.text for post in POSTS[1::2])


@pytest.mark.parametrize("copy", ["RT @ann: {}", "@bo {} https://t.co/x1", "rt @cy.bsky.social {}"])
def test_a_repost_shares_the_fold_of_its_original(copy):
    for trial in draws([*POSTS, *(replace(post, text=copy.format(post.text)) for post in POSTS)]):
        originals = [text for text in trial.texts if text.startswith("post")]
        assert set(trial.texts) == {*originals, *map(copy.format, originals)}


def test_a_draw_is_the_same_whatever_else_is_run_and_grows_by_adding():
    (alone,), larger = draws(POSTS, labels=20, folds=(4,)), draws(POSTS, labels=50, repeats=2)
    assert larger[8].training.texts[:20] == alone.training.texts
    assert larger[9].training.texts[:20] != alone.training.texts


def test_the_smallest_draw_holds_every_class():
    assert all(sorted(trial.training.labels) == [0, 1] for trial in draws(POSTS, labels=2, repeats=3))


def test_each_topic_is_its_own_data_set():
    posts = [replace(post, topic="ab"[number // 100]) for number, post in enumerate(POSTS)]
    for trial in draws(posts):
        seen = {*trial.training.texts, *trial.training.unlabeled, *trial.texts}
        assert seen == {post.text for post in posts if post.topic == trial.topic}


@pytest.mark.parametrize(("split", "trained", "tested"), [("test", 150, 50), ("dev", 100, 50)])
def test_a_split_trains_on_the_others_but_never_on_test(split, trained, tested):
    posts = [replace(post, split=("train", "train", "dev", "test")[n // 50]) for n, post in enumerate(POSTS)]
    (trial,) = draws(posts, labels=None, split=split)
    assert sorted(trial.training.texts) == sorted(post.text for post in POSTS[:trained])
    assert trial.texts == [post.text for post in POSTS[trained : trained + tested]]


def test_a_small_file_gets_as_many_folds_as_its_rarest_class_has_posts():
    assert [trial.truth.tolist().count(0) for trial in draws(POSTS[:15])] == [1, 1, 1]


@pytest.mark.parametrize(
    ("posts", "protocol", "cause"),
    [
        (POSTS[:5], {}, "The file has a class with one post"),
        (POSTS[1:5], {}, "lacks a class"),
        ([*POSTS, Example("odd", 0, fold=1)], {}, "200 posts have no `fold`"),
        (POSTS, {"folds": (10,)}, "fold 10"),
        (POSTS, {"topics": ("flu",)}, "topic 'flu'"),
        (POSTS, {"split": "test"}, "no `split` column"),
        ([replace(post, split="dev") for post in POSTS], {"split": "test"}, "--split one of: 'dev'"),
        ([*POSTS, *(replace(post, topic="rare") for post in POSTS[:15])], {"folds": (7,)}, "Topic 'rare'"),
    ],
)
def test_data_that_cannot_serve_names_the_cause(posts, protocol, cause):
    with pytest.raises(UserError, match=cause):
        draws(posts, **protocol)
