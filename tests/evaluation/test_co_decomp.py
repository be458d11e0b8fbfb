from dataclasses import replace

import pytest

import monitor
from monitor.evaluation.protocol import Protocol, trials
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.settings import Settings


@pytest.mark.encoder
def test_a_measured_score_is_the_daemons_score(bench, load_method, posts, tmp_path):
    from monitor.training.learn import learn

    (trial,) = trials(posts, 2, Protocol(labels=16, folds=(0,)))
    training, texts = trial.training, [*trial.texts, "no keyword here"]
    measured = load_method("default", bench).fit(training)(texts)

    settings = Settings(tasks=("phm",), state=tmp_path, encoder=bench.settings)
    names = [bench.task.classes[label] for label in training.labels]
    labels = [Label(Post(text, text), name) for text, name in zip(training.texts, names, strict=True)]
    detector = monitor.Detector.from_settings(settings)
    detector.activate(learn(settings, bench.task, labels, list(map(bench.post, training.unlabeled))).model)
    served = detector.classify(texts, "phm")
    assert measured.scores == pytest.approx([result.score for result in served], abs=1e-3)
    assert (measured.labels == 0).tolist() == [result.positive for result in served]


def test_a_task_of_class_embeddings_is_measured_without_an_encoder(bench, load_method, posts, tmp_path):
    task = replace(bench.task, method="class-embeddings")
    bench = type(bench)(task, bench.settings.model_copy(update={"model": str(tmp_path)}), tmp_path)
    (trial,) = trials(posts, 2, Protocol(labels=None, folds=(0,)))
    assert load_method("no-starter", bench).fit(trial.training)(trial.texts).labels.tolist() == list(
        trial.truth
    )


@pytest.mark.parametrize("method", ["no-starter", "paper"])
@pytest.mark.encoder
def test_a_draw_with_no_keyword_in_one_class_finds_nothing(bench, load_method, posts, method):
    posts = [replace(post, text=f"hello {n}") if post.label else post for n, post in enumerate(posts)]
    (trial,) = trials(posts, 2, Protocol(folds=(0,)))
    assert set(load_method(method, bench).fit(trial.training)(trial.texts).labels) == {1}


@pytest.mark.encoder
def test_other_options_or_keywords_never_share_stored_results(bench, load_method):
    other = type(bench)(replace(bench.task, keywords={"disease": ()}), bench.settings, bench.folder)
    requests = ["default", "no-starter", "default:rounds=1", "paper", "paper:view=person", "paper:rounds=1"]
    requests += ["default:target_precision=0.9"]
    methods = [*(load_method(request, bench) for request in requests), load_method("paper", other)]
    assert len({method.identity for method in methods}) == len(methods)


@pytest.mark.encoder
def test_another_precision_never_shares_stored_results(bench, load_method):
    settings = (bench.settings.model_copy(update={"precision": each}) for each in ("fp32", "int8"))
    exact, rounded = (type(bench)(bench.task, each, bench.folder, fast=True) for each in settings)
    for request in ("no-starter", "paper", "co-be-le"):
        assert load_method(request, exact).identity != load_method(request, rounded).identity


@pytest.mark.encoder
def test_a_target_precision_gives_the_daemons_alerts(bench, load_method, posts, tmp_path):
    (trial,) = trials(posts, 2, Protocol(labels=0, folds=(0,)))
    texts, alerts = [post.text for post in posts], []
    for precision in (0.05, 0.99):
        method = load_method(f"default:target_precision={precision}", bench)
        settings = Settings(
            tasks=("phm",), state=tmp_path, encoder=bench.settings, target_precision={"phm": precision}
        )
        served = [
            result.positive for result in monitor.Detector.from_settings(settings).classify(texts, "phm")
        ]
        assert (method.fit(trial.training)(texts).labels == 0).tolist() == served
        alerts.append(sum(served))
    assert alerts[0] > alerts[1]
