import sys
from dataclasses import replace
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from monitor.encoder.spec import PINNED
from monitor.errors import UserError
from monitor.evaluation.metrics import average_precision
from monitor.evaluation.protocol import Example, Protocol, trials
from monitor.settings.encoder import DEFAULT_ENCODER


def with_encoder(*methods):
    return [pytest.param(method, marks=pytest.mark.encoder) for method in methods]


QUICK = ["nb", "em", "class-embeddings"]
QUICK += with_encoder("default", "no-starter", "paper:rounds=2", "wespad", "co-be-le")
SLOW = ["fasttext", *with_encoder("setfit:iterations=1", f"bert-base:encoder={DEFAULT_ENCODER},epochs=2")]
SLOW += with_encoder("no-starter:fine_tune=yes", "paper:fine_tune=yes,rounds=1")


@pytest.fixture
def predict(bench, load_method):
    def run(request, posts, **protocol):
        (trial,) = trials(posts, 2, Protocol(labels=16, folds=(0,), **protocol))
        return trial, load_method(request, bench).fit(trial.training)(trial.texts)

    return run


@pytest.mark.parametrize("method", QUICK + SLOW)
def test_each_method_learns_an_easy_task(predict, posts, method):
    if method.startswith(("fasttext", "setfit")):
        pytest.importorskip(
            "floret" if method == "fasttext" else "setfit", reason="needs the baselines extra"
        )
    trial, prediction = predict(method, posts)
    assert average_precision(trial.truth == 0, prediction.scores) > 0.85
    assert (prediction.labels == trial.truth).mean() > 0.7


@pytest.mark.parametrize("method", QUICK)
def test_the_test_fold_touches_no_training_scaling_or_threshold(predict, posts, method):
    """One test post stays; the rest of its fold is rewritten and relabelled. Its verdict must hold."""
    rewritten = [
        replace(post, text=f"flu jab number {number} is free", label=1 - post.label)
        if post.fold == 0
        else post
        for number, post in enumerate(posts)
    ]
    relabelled = [post if post.fold == 0 else replace(post, label=1 - post.label) for post in posts]
    before, after, control = (
        predict(method, [posts[0], *others[1:]])[1] for others in (posts, rewritten, relabelled)
    )
    assert (after.scores[0], after.labels[0]) == pytest.approx((before.scores[0], before.labels[0]), abs=1e-6)
    assert abs(control.scores[0] - before.scores[0]) > 1e-3


@pytest.mark.encoder
@pytest.mark.parametrize(
    "method", ["no-starter", "paper:rounds=0", f"bert-tw:encoder={DEFAULT_ENCODER},epochs=1"]
)
def test_labels_from_another_domain_are_learned_first(predict, posts, method):
    backwards = [Example(f"{post.text} now", 1 - post.label) for post in posts[::2]]
    trial, alone = predict(method, posts)
    _, misled = predict(method, posts, out_of_domain=backwards)
    assert misled.scores[trial.truth == 0].mean() < alone.scores[trial.truth == 0].mean()


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("svm", "no method 'svm'. Give one of: default"),
        ("paper:turns=3", "turns.*Its options are: encoder"),
        ("paper:rounds=many", "rounds"),
        pytest.param("paper:view=drug", "no view 'drug'", marks=pytest.mark.encoder),
        ("bert-tw", "encoder"),
    ],
)
def test_a_wrong_request_names_the_cause(bench, load_method, method, cause):
    with pytest.raises(UserError, match=cause):
        load_method(method, bench)


def test_a_missing_library_names_the_extra(bench, load_method, monkeypatch):
    monkeypatch.setitem(sys.modules, "floret", None)
    monkeypatch.delitem(sys.modules, "monitor.evaluation.baselines.fast_text", raising=False)
    with pytest.raises(UserError, match=r"needs floret.*\[baselines\]"):
        load_method("fasttext", bench)


@pytest.mark.encoder
def test_another_domain_with_no_keyword_in_a_class_is_refused(predict, posts):
    with pytest.raises(UserError, match="out-of-domain file has a class with no keyword"):
        predict("paper", posts, out_of_domain=[Example("my dad is sad", 0), Example("flu news", 1)])


@pytest.mark.encoder
def test_an_encoder_may_be_named_from_the_home_folder(bench, load_method, monkeypatch):
    config = try_to_load_from_cache(DEFAULT_ENCODER, "config.json", revision=PINNED[DEFAULT_ENCODER])
    folder = Path(config).parent
    monkeypatch.setenv("HOME", str(folder.parent))
    short, full = (load_method(f"wespad:encoder={name}", bench) for name in (f"~/{folder.name}", folder))
    assert short.identity == full.identity


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("method", ["nb", "em", *with_encoder("wespad", "co-be-le")])
@pytest.mark.parametrize("text", ["?!", "https://example.org/1"])
def test_a_baseline_learns_nothing_from_posts_without_words(bench, load_method, posts, method, text):
    (trial,) = trials(posts, 2, Protocol(labels=16, folds=(0,)))
    training = replace(trial.training, texts=[text] * 16, unlabeled=[])
    scores = load_method(method, bench).fit(training)(trial.texts).scores
    assert scores == pytest.approx(scores[0], abs=0.01)
