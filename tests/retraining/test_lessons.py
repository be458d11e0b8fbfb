import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.detection.task import load_task
from monitor.errors import UserError
from monitor.retraining.lessons import read_lesson

TASKS = {name: load_task(name) for name in ("phm", "intake")}
POST = {"id": "1", "text": "my mom has the flu"}
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.sampled_from(["phm", "none"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "text"]), inner),
)


def read(**fields):
    return read_lesson(json.dumps({"task": "phm", "label": "none", "post": POST} | fields).encode(), TASKS)


@pytest.mark.parametrize(
    ("spelling", "name"), [(True, "health_mention"), (0, "none"), ("Yes", "health_mention")]
)
def test_a_label_is_spelled_as_in_a_file(spelling, name):
    assert read(label=spelling).label.label == name


def test_the_post_may_stand_flat_beside_the_label():
    assert read(post=None, **POST) == read()


def test_a_lesson_reads_back_from_its_message():
    lesson = read(label=1, person="mom", origin="random")
    assert lesson.label.person == (3, 6) and lesson.fair
    assert read_lesson(lesson.to_json(), TASKS) == lesson


def test_a_label_of_unknown_origin_is_not_taken_for_a_fair_one():
    assert not read().fair


def test_posts_that_share_an_id_have_keys_of_their_own():
    assert read().key != read(post={"id": "1", "text": "flu season"}).key


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"task": "cats"}, "none of phm, intake"),
        ({"label": None}, "needs a task, a label"),
        ({"label": "maybe"}, "unknown label"),
        ({"origin": "dream"}, "origin"),
        ({"post": {"id": "1"}}, "text"),
        ({"person": [0, 99]}, "outside the text"),
    ],
)
def test_a_bad_message_names_its_fault(fields, cause):
    with pytest.raises(UserError, match=cause):
        read(**fields)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(["task", "label", "post", "origin", "person"]), VALUES, max_size=2))
def test_any_message_is_a_label_that_reads_back_or_a_user_error(fields):
    try:
        lesson = read(**fields)
    except UserError:
        return
    assert read_lesson(lesson.to_json(), TASKS) == lesson
