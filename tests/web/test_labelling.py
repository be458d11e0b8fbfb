from types import SimpleNamespace

import pytest

from monitor.detection.task import load_task
from monitor.errors import UserError
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.lessons import Lesson
from monitor.web.labelling import Answer, Labelling
from tests.retraining.models import stores_in
from tests.store.stored import Store, alert

POST = Post("1", "I have the flu")


@pytest.fixture
def page(tmp_path):
    stores, alerts = stores_in(tmp_path), Store(tmp_path)
    alerts.keep(raised := alert(POST.id, POST.text))
    rounds = SimpleNamespace(status=lambda _: {"sentence": ""})
    learner = SimpleNamespace(
        stores=stores, rounds=rounds, detector=SimpleNamespace(tasks={"phm": load_task("phm")})
    )
    labelling = Labelling(alerts.state, learner)
    return SimpleNamespace(
        give=labelling.label, undo=labelling.withdraw, labels=stores.labels, alert=raised["id"]
    )


def answer(label, step):
    return Answer(message={"task": "phm", "label": label, "post": POST.to_dict()}, step=step)


def test_undoing_an_answer_brings_back_the_earlier_label_however_often_either_is_sent(page):
    page.labels.submit([earlier := Lesson("phm", Label(POST, "health_mention"), "random")])
    for act in (page.give, page.give, page.undo, page.undo):
        act(answer("none", "mine"))
        assert (page.labels.of("phm") == [earlier]) == (act == page.undo)


def test_undoing_an_answer_leaves_a_colleagues_later_one(page):
    page.give(answer("none", "mine"))
    page.give(answer("health_mention", "theirs"))
    page.undo(answer("none", "mine"))
    assert page.labels.class_of("phm", POST.text) == "health_mention"
    page.undo(answer("none", ""))
    assert page.labels.of("phm") == []


def test_taking_back_the_mark_on_an_alert_destroys_no_other_label(page):
    page.give(answer("health_mention", "theirs"))
    page.give(Answer(alert=page.alert))
    assert page.labels.class_of("phm", POST.text) == "none"
    page.undo(Answer(alert=page.alert))
    assert page.labels.class_of("phm", POST.text) == "health_mention"
    with pytest.raises(UserError, match="in Labels"):
        page.undo(Answer(alert=page.alert))
