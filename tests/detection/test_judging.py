"""On made-up vectors, whose three numbers are log-odds: of being positive, about oneself, and serious."""

from dataclasses import replace

import numpy as np
import pytest

from monitor.detection.alert import make_alert
from monitor.detection.batch import Serving, judge_batch
from monitor.detection.details import Details
from monitor.detection.model import Model
from monitor.detection.reading import Reader
from monitor.detection.task import load_task
from monitor.detection.teacher import Teacher
from monitor.encoder.spec import EncoderSpec
from monitor.learning.ngrams import Ngrams, hashed
from monitor.learning.scoring import Committee, Linear
from monitor.posts.post import Post

TASK = load_task("phm")
READER = Reader([TASK], {})
FIRST, SECOND, THIRD = (Linear(np.eye(3)[:, [column]], np.zeros(1)) for column in range(3))
COMMITTEE = Committee(dict.fromkeys(TASK.views, FIRST), 1.0, np.zeros(1))
DETAILS = Details({"disease": FIRST}, SECOND, THIRD)
TEACHER = Teacher(EncoderSpec("large"), COMMITTEE, DETAILS, (0.2, 0.9), 0.75)
MODEL = Model("phm", 0, TASK.classes, COMMITTEE, EncoderSpec("small"), 0.5, (), {}, {}, DETAILS, TEACHER)


class Table:
    """Stands in for a featurizer. Every word that it does not know has a vector of zeros."""

    def __init__(self, **words):
        self.words, self.encoder, self.seen = words, self, []

    def reader_of(self, language):
        return READER

    def vectors(self, passages):
        self.seen += [passage.text for passage in passages]
        words = (["", *(each.text[start:end] for start, end in each.spans)] for each in passages)
        return [np.array([self.words.get(word, (0, 0, 0)) for word in row], np.float32) for row in words]


def judged(texts, student, teacher=None, model=MODEL):
    return [
        result
        for (result,) in judge_batch(texts, [Serving(TASK, model, 0.5, READER, "en", student, teacher)])
    ]


def terms(result):
    return [each.term for each in result.evidence if each.term]


def test_the_evidence_names_each_affirmed_term_once_and_no_denied_one():
    student = Table(measles=(-3, 0, 0), flu=(2, 0, 0), influenza=(4, 0, 0), asthma=(1, 0, 0))
    (result,) = judged(["I have no measles, but asthma and flu, real influenza"], student)
    assert [(each.text, each.score) for each in result.evidence[1:]] == [
        ("influenza", 0.982),
        ("asthma", 0.7311),
    ]


def test_a_positive_test_is_the_term_only_where_no_disease_is_affirmed():
    student = Table(**{"tested positive": (4, 0, 0), "measles": (2, 0, 0)})
    found = judged(["I tested positive", "I tested positive for measles"], student)
    assert list(map(terms, found)) == [["positive test"], ["measles"]]


def test_a_model_without_details_gives_its_best_mention_and_says_nothing_of_who_and_how_bad():
    student = Table(flu=(2, 1, 1), asthma=(3, 1, 1))
    (result,) = judged(["I have flu and asthma"], student, model=replace(MODEL, details=Details()))
    assert (terms(result), result.details) == (["asthma"], {})


def test_only_a_positive_result_says_who_and_how_bad():
    student = Table(flu=(3, 1, -1), sepsis=(3, -1, 1), measles=(-3, 1, 1))
    results = judged(["I have flu", "Dad has sepsis", "I have no measles"], student)
    expected = [{"about": "self", "serious": False}, {"about": "other", "serious": True}, {}]
    for result, details in zip(results, expected, strict=True):
        for message in (result.to_json(), make_alert(Post("1", ""), result)):
            assert {name: message[name] for name in ("about", "serious") if name in message} == details


def test_the_teacher_sees_only_the_doubtful_posts_whatever_their_batch():
    student, teacher = Table(flu=(4, 0, 0), asthma=(1, 0, 0), measles=(-4, 0, 0)), Table(asthma=(-3, 0, 0))
    texts = ["I have flu", "I have asthma", "I have measles"]
    results = judged(texts, student, teacher)
    assert teacher.seen == ["I have asthma"]
    assert [result.score for result in results] == pytest.approx(1 / (1 + np.exp([-4, 2, 4])), abs=1e-4)
    assert results == [judged([text], student, teacher)[0] for text in texts]
    assert judged(texts, student)[1].positive


@pytest.mark.parametrize(("picks", "named"), [(True, ["asthma"]), (False, ["flu", "asthma"])])
def test_a_teacher_may_pick_among_the_terms_of_a_sure_post(picks, named):
    student, teacher = Table(flu=(5, 0, 0), asthma=(4, 0, 0)), Table(flu=(-5, 0, 0), asthma=(4, 0, 0))
    model = replace(MODEL, teacher=replace(TEACHER, picks_mentions=picks))
    several, _ = judged(["I have asthma, not flu", "I have flu, the flu"], student, teacher, model)
    assert (terms(several), len(teacher.seen)) == (named, picks)


def test_the_teacher_reads_a_post_once_and_only_for_the_tasks_that_ask():
    student, teacher = Table(flu=(1, 0, 0)), Table(flu=(-3, 0, 0))
    sure = replace(MODEL, teacher=replace(TEACHER, band=(0.2, 0.3)))
    servings = [Serving(TASK, model, 0.5, READER, "en", student, teacher) for model in (MODEL, MODEL, sure)]
    (results,) = judge_batch(["I have flu"], servings)
    assert ([result.positive for result in results], teacher.seen) == ([False, False, True], ["I have flu"])


def test_with_no_keywords_only_the_posts_that_pass_the_first_stage_are_encoded():
    task, student, weights = replace(TASK, sets={}, keywords={}), Table(), np.zeros((2**17, 1))
    weights[hashed("blackout", len(weights))[0]] = 1
    committee = replace(COMMITTEE, classifiers={"post": FIRST})
    model = replace(MODEL, judge=committee, details=Details(), first_stage=Ngrams(weights, -np.ones(1)))
    texts, serving = (
        ["a blackout", "nice day", "nice day " * 50],
        Serving(task, model, 0.5, READER, "en", student),
    )
    assert list(map(len, judge_batch(texts, [serving]))) == [1, 0, 1]
    assert "nice day" not in student.seen
    assert list(map(len, judge_batch(texts, [serving._replace(everything=True)]))) == [1, 1, 1]
