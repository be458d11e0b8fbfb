"""What is said of a model, and whether it may serve, from answers that no encoder gave."""

from dataclasses import replace

import numpy as np
import pytest

from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.assessment import assessed
from monitor.retraining.exam import UNKNOWN, Exam
from monitor.retraining.gatekeeping import gate, swapped
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import public_card
from monitor.settings import load_settings
from tests.retraining.models import model
from tests.retraining.teaching import PHM

SETTINGS = load_settings()


def exam_of(count, origin="file", **marks):
    """Every third post is positive."""
    labels = [Label(Post(str(at), f"flu {at}"), PHM.classes[at % 3 > 0]) for at in range(count)]
    return Exam(SETTINGS, PHM, [Lesson("phm", label, origin, **marks) for label in labels], [])


def paper(exam, wrong=()):
    """Of a model that errs on the posts at these places."""
    right = np.eye(2)[exam.classes] * 0.8 + 0.1
    return exam.sit(model(), np.where(np.isin(np.arange(len(right)), wrong)[:, None], 1 - right, right))


def contest(exam, candidate_wrong, serving_wrong):
    own, serving = paper(exam, candidate_wrong), paper(exam, serving_wrong)
    candidate = assessed(exam, model(), own, ("phm-0", serving))
    return candidate.card["assessment"], gate(
        exam, candidate, {"candidate": own, "serving": serving, "baseline": serving}
    )


def test_a_better_model_is_promoted_and_keeps_its_scores():
    assessment, finding = contest(exam_of(90), [0], range(20))
    assert finding.reason == (
        "The new model is better than phm-0: F1 0.98 against 0.70 on 90 labelled posts that neither had seen."
    )
    card = public_card(finding.model)
    assert card["assessment"] == assessment and not {"seen", "reach"} & card.keys()
    assert assessment["recall"] == {"candidate": 0.9667, "serving": 0.7667}


def test_a_worse_model_is_not_promoted():
    assessment, finding = contest(exam_of(90), range(20), [0])
    assert (assessment["verdict"], finding.outcome, finding.model) == ("worse", "f1_fell", None)
    assert finding.reason.startswith("The new model is worse than phm-0")


@pytest.mark.parametrize(("wrong", "outcome"), [(range(8), "promoted"), (range(14), "f1_fell")])
def test_one_that_is_too_close_to_tell_says_what_would_settle_it_and_must_not_look_worse(wrong, outcome):
    assessment, finding = contest(exam_of(90), wrong, range(20, 30))
    assert (assessment["verdict"], finding.outcome) == ("too_close", outcome)
    assert f"about {assessment['more_labels']:,} more labels would settle" in finding.reason


def test_corrections_do_not_show_that_a_model_is_better():
    assessment, _ = contest(exam_of(30, "correction"), [], range(30))
    assert (assessment["verdict"], assessment["posts"], assessment["f1"]) == ("too_close", 0, {})
    assert "leaving corrections aside; about 100 more labels" in assessment["sentence"]


def test_figures_on_posts_that_a_model_chose_say_so():
    assert "chosen for being hard" in contest(exam_of(90, "uncertain"), [0], range(20))[0]["sentence"]


def test_a_first_model_is_compared_with_alerting_on_everything():
    exam = exam_of(90)
    assessment = assessed(exam, model(), paper(exam, [0]), None).card["assessment"]
    assert (assessment["verdict"], assessment["against"], assessment["f1"]["serving"]) == (
        "better",
        None,
        0.5,
    )


def test_a_model_answers_for_its_own_labels_only_through_its_twins():
    exam = exam_of(30)
    trained = assessed(exam, model(), first := paper(exam, range(5)), None)
    assert exam.sit(trained).labels.tolist() == first.labels.tolist()
    released = replace(trained, card={"seen": {"answers": dict.fromkeys(exam.digests)}})
    assert set(exam.sit(released).labels) == {UNKNOWN}


def test_new_swapped_labels_are_doubted_among_many_sound_ones_until_they_are_checked():
    def doubt(exam):
        serving = model(seen={"answers": dict.fromkeys(exam.digests[:100])})
        return swapped(exam, serving, "phm-0", paper(exam, range(100, 130)))

    assert "phm-0 disagrees with 30 of 30" in doubt(exam_of(130)).reason
    assert doubt(exam_of(130, checked=True)) is doubt(exam_of(130, "correction")) is None


@pytest.mark.parametrize(("wrong", "outcome"), [(range(90, 92), "promoted"), (range(90, 102), "f1_fell")])
def test_a_gain_in_one_language_does_not_hide_a_loss_in_another(wrong, outcome):
    """The first 90 posts are Spanish, and the other 30 French."""
    posts = [Post(str(at), f"gripe {at}", lang="es" if at < 90 else "fr") for at in range(120)]
    lessons = [Lesson("phm", Label(post, PHM.classes[at % 3 > 0])) for at, post in enumerate(posts)]
    assessment, finding = contest(Exam(SETTINGS, PHM, lessons), wrong, range(40))
    assert (assessment["verdict"], finding.outcome) == ("better", outcome)
    assert ("on the labels in fr, F1 0.500 is below" in finding.reason) == (outcome == "f1_fell")
