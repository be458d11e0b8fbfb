import random
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import pytest

from monitor.detection.result import Judged, Result
from monitor.detection.task import load_task
from monitor.misses.findings import add_up
from monitor.misses.sampling import Sample
from monitor.misses.survey import Miss, Survey, Surveyor
from monitor.posts.post import Post

PHM = load_task("phm")
PEOPLE = ["My son", "My aunt", "Our teacher", "The baby"]


def reports(word, count, **more):
    return [Miss(word, "disease", who, f"{who} has {word}", **more) for who in PEOPLE[:count]]


def test_each_miss_stands_for_as_many_posts_as_its_own_survey_passed_over():
    surveys = [
        Survey("phm", 1000, 100, 30, reports("zorbitis", 2)),
        Survey("phm", 50, 50, 4, reports("zorbitis", 3)),
    ]
    findings = add_up(PHM, surveys)
    assert (findings.posts, findings.sampled, findings.found, findings.missed) == (1050, 150, 34, 23)
    assert findings.margin == round(1.96 * (2 * 10 * 9) ** 0.5)
    (suggestion,) = findings.suggestions
    assert (suggestion.word, suggestion.sampled, len(set(suggestion.examples))) == ("zorbitis", 5, 3)


@pytest.mark.parametrize(
    "misses",
    [
        reports("zorbitis", 1),
        reports("zorbitis", 1) * 4,
        reports("zorbitis", 4, author="hash:1"),
        reports("measles", 4),
        reports("sunburns", 4),
    ],
    ids=["used once", "copies", "one author", "a keyword by now", "dismissed"],
)
def test_some_words_count_for_nothing(misses):
    findings = add_up(PHM, [Survey("phm", 1000, 100, 0, misses)], ruled_on=["sunburn"])
    assert (findings.missed, findings.suggestions) == (0, [])


def test_a_word_takes_in_the_spellings_that_it_would_match():
    misses = [*reports("zorb's", 3), *reports("zorbs", 2), *reports("glumps", 2)]
    suggestions = add_up(PHM, [Survey("phm", 9, 9, 0, misses)]).suggestions
    assert [(each.word, each.sampled) for each in suggestions] == [("zorb's", 5), ("glumps", 2)]


def test_a_miss_without_a_post_is_counted_and_suggests_nothing():
    findings = add_up(
        PHM, [Survey("phm", 100, 10, 0, [Miss(), Miss("hash:1"), Miss("hash:1"), Miss("hash:2")])]
    )
    assert (findings.missed, findings.suggestions) == (30, [])


def test_a_post_has_the_same_chance_in_a_small_batch_as_in_a_large_one():
    posts, draw, kept = [Judged(Post(str(at), "text"), []) for at in range(20)], random.Random(0), Counter()
    for _ in range(1000):
        sample = Sample(5, draw)
        for batch in (posts[:1], [*posts[1:18], Judged(Post("0", "text", repost=True), [])], posts[18:]):
            sample.add(batch)
        kept.update(post.id for post in sample.posts)
    assert sample.seen == len(kept) == 20
    assert all(200 < times < 300 for times in kept.values())


def test_a_task_with_no_keywords_misses_the_reports_that_its_first_stage_stopped():
    def classify_all(texts, task, tags=None):
        return [Result(task, "yes", 0.9, "ill" in text, "phm-1") for text in texts]

    tasks = {"phm": replace(PHM, keywords={})}
    detector = SimpleNamespace(tasks=tasks, models=tasks, featurizer=None, classify_all=classify_all)
    detector.language = lambda text, tag: tag or "en"
    stopped, foreign = Post("1", "ill", lang="en"), Post("2", "ill", lang="fr")
    sample = [Judged(post, []) for post in (stopped, foreign, Post("3", "well"))]
    sample.append(Judged(Post("4", "ill"), classify_all(["ill"], "phm")))
    assert Surveyor(detector).misses(sample) == {"phm": [(stopped, Miss())]}
