"""Which part of a model gets which posts, and how parts make a version, with no encoder."""

from dataclasses import replace

import pytest

from monitor.detection.shipped import MULTILINGUAL_STARTERS, starters_encoder
from monitor.detection.task import STARTERS, load_task
from monitor.encoder.spec import EncoderSpec
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.joining import joined
from monitor.retraining.lessons import Lesson
from monitor.retraining.lineage import Summary, public_card, seen_by, signature
from monitor.retraining.shares import share_out
from monitor.training.languages import LanguageFinder
from monitor.training.parts import Part
from tests.retraining.models import model

TASK = load_task("phm", ("en", "es"))
POSTS = [
    Post("en", "my mom has had the flu since Monday", lang="es-MX"),
    Post("es", "Mi hija lleva tres días en la cama con gripe"),
    Post("tagged", "covid", lang="es"),
    Post("fr", "Mon père est à l'hôpital avec le covid depuis lundi", lang="en"),
]
LESSONS = [Lesson("phm", Label(post, "health_mention")) for post in POSTS]


def ids(shares):
    return {each.part: [label.post.id for label in each.labels] for each in shares}


def part(verdict, labels, **card):
    assessment = {"verdict": verdict, "sentence": f"It is {verdict}."}
    return model(assessment=assessment, labels={"health_mention": labels, "none": 0}, **card)


def test_posts_go_to_the_part_of_the_language_found_and_unwatched_labels_are_counted():
    shares, left_out = share_out(TASK, starters_encoder(STARTERS), LESSONS, POSTS)
    assert ids(shares) == {Part.ENGLISH: ["en"], Part.MULTILINGUAL: ["es", "tagged"]}
    assert [[post.lang for post in each.posts] for each in shares] == [["en"], ["es", "es"]]
    assert left_out.startswith("1 of the 4 labelled posts is in a language that phm does not watch (fr 1)")
    assert "MONITOR_LANGUAGES=en,es,fr" in left_out


@pytest.mark.parametrize(("tag", "learned"), [(None, 25), ("fr", 24)])
def test_a_stray_label_still_teaches_unless_its_tag_confirms_its_language(tag, learned):
    stray = Lesson("phm", Label(replace(POSTS[3], lang=tag), "none"))
    (english,), left_out = share_out(load_task("phm"), None, [*LESSONS[:1] * 24, stray], ())
    assert (len(english.lessons), bool(left_out)) == (learned, bool(tag))


@pytest.mark.parametrize("encoder", [None, EncoderSpec("the user's own")])
def test_a_task_file_on_no_encoder_or_its_own_has_one_part_for_all_languages(encoder):
    shares, _ = share_out(replace(TASK, built_in=False), encoder, LESSONS, ())
    assert ids(shares) == {Part.WHOLE: ["en", "es", "tagged"]}


@pytest.mark.parametrize(("starter", "borrowed"), [("phm", []), (None, ["en"])])
def test_only_with_no_starter_do_other_languages_borrow_the_english_labels(starter, borrowed):
    (english, others), _ = share_out(replace(TASK, starter=starter), starters_encoder(STARTERS), LESSONS, ())
    assert ([label.post.id for label in others.borrowed], english.borrowed) == (borrowed, ())


def test_a_files_posts_reach_a_task_only_by_their_own_languages_keywords():
    posts = [*POSTS, Post("no keyword", "Hoy hace muy buen tiempo en la playa"), "not a post"]
    assert [post.id for post in LanguageFinder(TASK).reaching(posts)] == ["en", "es", "tagged"]


def test_a_part_that_was_not_trained_stays_and_the_card_tells_of_the_new_version():
    earlier = replace(
        part("worse", 30, made_by="round", baseline=1), version=2, multilingual=part("worse", 5)
    )
    new = joined(TASK, {Part.MULTILINGUAL: part("better", 12, made_by="train")}, earlier, LESSONS)
    card = public_card(Summary.of(new))
    assert new.judge is earlier.judge and "baseline" not in card
    assert (card["made_by"], card["assessment"]["sentence"]) == ("train", "In es: It is better.")
    assert (card["labels"]["health_mention"], card["multilingual"]["labels"]["health_mention"]) == (42, 12)
    assert seen_by(new).of_all_parts == signature(LESSONS)

    english_only = joined(load_task("phm"), {Part.ENGLISH: part("better", 1)}, earlier, ())
    assert english_only.multilingual.judge is earlier.multilingual.judge
    assert english_only.card["assessment"]["sentence"] == "It is better."


def test_a_version_is_called_worse_if_either_part_is():
    trained = {Part.ENGLISH: part("better", 1), Part.MULTILINGUAL: part("worse", 1)}
    assert joined(TASK, trained, None, ()).card["assessment"] == {
        "verdict": "worse",
        "sentence": "In es: It is worse. In English: It is better.",
    }


def test_a_model_that_began_in_other_languages_keeps_that_part_when_english_comes():
    task, encoder = replace(TASK, starter=None), starters_encoder(MULTILINGUAL_STARTERS)
    first = joined(task, {Part.MULTILINGUAL: replace(part("better", 1), encoder=encoder)}, None, ())
    assert first.part("es") is first
    second = joined(task, {Part.ENGLISH: part("better", 1)}, replace(first, version=1), ())
    assert (second.part("es").judge is first.judge, second.part("en").judge is first.judge) == (True, False)
