import csv
import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.errors import UserError
from monitor.posts.files import Columns
from monitor.posts.labels import Label, read_labels, write_labels
from monitor.posts.post import Post

TWO, THREE = ("health_mention", "none"), ("intake", "possible_intake", "none")


def names(path, classes=TWO, **options):
    return [label.label for label in read_labels(path, classes, **options)]


@pytest.mark.parametrize(
    "pair", ["1 0", "Yes NO", "TRUE false", "1.0 0.0", "VRAI FAUX", "Sim Não", "Health-Mention None"]
)
def test_two_classes_may_be_spelled_in_any_usual_way(saved, pair):
    assert names(saved("a.csv", "Tweet,Class\na,{}\nb, {}".format(*pair.split()))) == list(TWO)


def test_more_classes_go_by_number_or_name(saved):
    assert names(saved("a.csv", "text,label\na,1\nb,possible intake\nc,3"), THREE) == list(THREE)


def test_json_false_and_zero_are_labels(saved):
    path = saved(
        "a.jsonl", "".join(f'{{"text": "{value}", "label": {value}}}\n' for value in ("true", "false", 0))
    )
    assert names(path) == ["health_mention", "none", "none"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text,label\n1,a,1\n2,b,0\n1,a,0", "line 2, line 4: conflicting labels"),
        ("text,label\na,1\nb,maybe\nc,maybe", "line 3, line 4: unknown label 'maybe'"),
        ("text,label\na,1\nb,yes", r"single class.*line 2, line 3.*Add examples of none"),
        ("text,label\na,1\nb, c,0", "line 3: the row has 3 cells"),
        ("text,verdict\na,1", "--label-column"),
        ("text,label\n", "no labelled post"),
        ("text,label,person\nmy mommy,1,mom", "line 2: the person is not in the text"),
        ('text,label,person\nme,1,"[0, 9]"', "outside the text"),
    ],
)
def test_unusable_labels_are_reported_with_their_rows(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        names(saved("a.csv", content))


def test_corrections_may_have_one_class_in_a_column_of_any_name(saved):
    path = saved("a.csv", "text,verdict\na,0")
    assert names(path, columns=Columns(label="Verdict"), require_two_classes=False) == ["none"]


def test_one_text_under_two_ids_is_two_posts_and_a_repeated_row_is_one(saved):
    assert names(saved("a.csv", "id,text,label\n1,a,1\n2,a,0\n1,a,1")) == list(TWO)


def test_one_id_on_two_texts_loses_neither(saved, warnings):
    labels = read_labels(saved("a.csv", "id,text,label\n1,a,1\n1,b,1\n2,c,0"), TWO)
    assert len({label.post.id for label in labels}) == 3
    assert warnings[0]["rows"] == "line 3"


def test_blank_rows_and_conflicts_without_ids_are_left_out_with_a_warning(saved, warnings):
    labels = read_labels(saved("a.csv", "text,label\na,1\na,0\nb,1\nb,1\nc,0\nd,"), TWO)
    assert [label.post.text for label in labels] == ["b", "b", "c"]
    assert [warning["rows"] for warning in warnings] == ["line 2 and line 3", "line 7"]


def test_the_person_is_found_as_a_whole_word_or_given_as_a_span(saved):
    path = saved("a.csv", 'text,label,person\nmoment: Mom is ill,1,mom\nhe is,0,"[0, 2]"\nno one,0,')
    assert [label.person for label in read_labels(path, TWO)] == [(8, 11), (0, 2), None]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv"])
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.text("=+-@＝＋－＠'\",;\t\r\n {}aé😷", min_size=1).filter(str.strip))
def test_written_labels_read_back_the_same_and_no_cell_is_a_formula(tmp_path_factory, suffix, text):
    post = Post("-1", text, datetime(2026, 1, 5, tzinfo=UTC), "@ann", "en", "x", edit=True)
    labels = [Label(post, TWO[0], (0, 1), "=flu", 0, "train"), Label(Post("2", "=1+1"), TWO[1])]
    path = tmp_path_factory.mktemp("labels") / f"a{suffix}"
    write_labels(path, labels)
    assert read_labels(path, TWO) == labels
    if suffix == ".csv":
        with path.open(newline="", encoding="utf-8-sig") as file:
            assert not [
                cell for row in csv.reader(file) for cell in row if cell.startswith(tuple("=+-@＝＋－＠\t\r"))
            ]


@pytest.mark.parametrize("start", "=+-@＝＋－＠")
def test_a_formula_stays_text_in_an_export_and_comes_back_even_from_a_packed_one(tmp_path, saved, start):
    labels = [Label(Post("1", f"{start}SUM(A1)"), TWO[0]), Label(Post("2", "flu"), TWO[1])]
    write_labels(path := tmp_path / "a.csv", labels)
    assert f"'{start}SUM(A1)" in path.read_text("utf-8")
    assert read_labels(saved("a.csv.gz", gzip.compress(path.read_bytes())), TWO) == labels


def choice(name, **annotation):
    return {
        "result": [{"value": {"start": 0, "labels": ["DRUG"]}}, {"value": {"choices": [name]}}]
    } | annotation


YES, NO = TWO
ANSWERS = {
    "a rejection is the other class": ({"label": "NONE", "answer": "reject"}, YES),
    "an acceptance is the class shown": ({"label": "NONE", "answer": "accept"}, NO),
    "an ignored post has none": ({"label": YES, "answer": "ignore"}, None),
    "a choice outranks the label": ({"label": YES, "accept": [NO], "answer": "accept"}, NO),
    "a rejected choice says nothing": ({"accept": [NO], "answer": "reject"}, None),
    "a list of one": ({"label": [NO]}, NO),
    "a list as a cell": ({"label": "['none']"}, NO),
    "an empty list": ({"label": []}, None),
    "a tie": ({"label": [NO, YES]}, None),
    "annotations outrank the label": ({"label": YES, "annotations": [choice(NO)]}, NO),
    "a cancelled annotation": ({"annotations": [choice(YES, was_cancelled=True), choice(NO)]}, NO),
    "a majority": ({"label.responses": [YES, NO, NO], "label.suggestion": YES}, NO),
    "nested responses": ({"responses": {"label": [{"value": NO, "user_id": "1"}]}}, NO),
}


@pytest.mark.parametrize("case", ANSWERS)
def test_the_answers_of_labelling_tools(saved, warnings, case):
    fields, expected = ANSWERS[case]
    items = [{"id": 1, "data": {"text": "a"}} | fields, {"text": "b", "label": YES}]
    found = names(saved("a.json", json.dumps(items)), require_two_classes=False)
    assert (found, len(warnings)) == (([expected, YES], 0) if expected else ([YES], 1))


def test_a_rejection_among_three_classes_is_left_out_and_a_column_of_answers_is_not_inverted(saved):
    path = saved("a.csv", "text,label,answer\na,intake,reject\nb,none,accept\nc,intake,accept\nd,none,ignore")
    assert names(path, THREE) == ["none", "intake"]
    assert names(path, columns=Columns(label="answer")) == [NO, YES, YES]


def test_an_option_says_what_values_mean_and_the_error_names_it(saved):
    path = saved("a.tsv", "tweet\tlabel\na\tADE\nb\tno ADE\nc\tunsure\nd\t1")
    with pytest.raises(UserError, match="--label-map"):
        names(path)
    assert names(path, columns=Columns(label_map=["ade=yes,No ADE=none", "unsure=", "1=0"])) == [YES, NO, NO]
    with pytest.raises(UserError, match="'ADE=harm'"):
        names(path, columns=Columns(label_map=["ADE=harm"]))


def test_a_label_may_lie_inside_lists_and_keeps_no_place(saved):
    item = {"text": "a", "lat": 5, "lon": 5, "location": "York", "jobs": [{"answers": [{"name": NO}]}]}
    path, columns = saved("a.json", json.dumps(item | {"id": 1})), Columns(label="jobs.answers.name")
    assert read_labels(path, TWO, columns, require_two_classes=False) == [Label(Post("1", "a"), NO)]


def test_exported_labels_are_not_mended_a_second_time(tmp_path):
    labels = [Label(Post("1", r"typed &amp; and a\nb <br> x", source="twitter"), YES)]
    write_labels(path := tmp_path / "a.csv", labels)
    assert read_labels(path, TWO, require_two_classes=False) == labels
