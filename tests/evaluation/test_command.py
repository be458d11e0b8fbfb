import json
import sys

import pytest

from monitor.cli import app
from monitor.errors import UserError
from monitor.posts.labels import Label, write_labels
from monitor.posts.post import Post


@pytest.fixture
def evaluate(tmp_path, capsys, posts, vectors_folder):
    def run(*arguments, split=False):
        rows = [f"{p.text};{'no' if p.label else 'yes'};{'Train' if p.fold else 'Test'}" for p in posts]
        header = f"Text;Label;{'Split' if split else 'Note'}"
        (file := tmp_path / "labels.csv").write_text("\n".join([header, *rows]))
        app(
            ["evaluate", str(file), "--task", "phm", "--cache", str(vectors_folder), *arguments],
            standalone_mode=False,
        )
        return capsys.readouterr().out

    return run


@pytest.mark.encoder
def test_a_small_csv_gets_a_table_of_the_usual_methods_without_the_extra(evaluate, monkeypatch):
    for library in ("floret", "setfit", "sentence_transformers", "datasets"):
        monkeypatch.setitem(sys.modules, library, None)
    cells = [[cell.strip() for cell in line.split("|")] for line in evaluate("--fold", "0").splitlines()[2:]]
    assert [line[1] for line in cells] == ["default", "no-starter", "paper", "nb"]
    assert all(line[2].startswith("all (") and float(line[4].split()[0]) > 0.6 for line in cells)


def test_json_gives_each_figure_an_interval_and_plots_are_drawn(evaluate, tmp_path):
    report = json.loads(
        evaluate("--method", "nb", "--labels", "4,all", "--json", "--plots", str(tmp_path / "new"))
    )
    few, every = report["results"]
    assert (report["folds"], few["labels"], every["labels"]) == (list(range(10)), 4, "all")
    assert few["f1"]["low"] < few["f1"]["mean"] < every["f1"]["mean"] == 1
    for name in ("learning-curve", "precision-recall"):
        assert (tmp_path / "new" / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_a_file_with_a_split_is_tested_on_it_with_all_labels(evaluate):
    report = json.loads(evaluate("--method", "nb", "--json", split=True))
    assert (report["split"], report["results"][0]["labels_drawn"]) == ("test", 36)


def test_exported_labels_are_cross_validated_although_their_split_names_an_origin(posts, tmp_path, capsys):
    def monitor(*arguments):
        app([*map(str, arguments), "--state", str(tmp_path / "state")], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    exported = tmp_path / "exported.csv"
    origins = ["random", "uncertain", "correction", None]
    labels = [Label(Post(p.text, p.text), "no" if p.label else "yes", split=origins[p.fold]) for p in posts]
    write_labels(tmp_path / "given.csv", labels)
    monitor("label", "phm", "--import", tmp_path / "given.csv", "--export", exported)
    assert "uncertain" in exported.read_text("utf-8")
    report = monitor("evaluate", exported, "--task", "phm", "--method", "nb", "--json")
    assert (report["posts"], report["split"], report["folds"]) == (len(posts), None, list(range(10)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--labels", "few"], "Cannot read --labels"),
        (["--split", "test", "--fold", "1"], "not both"),
        (["--task", "crisis"], "holds a keyword of crisis"),
    ],
)
def test_a_mistake_names_its_cause(evaluate, arguments, cause):
    with pytest.raises(UserError, match=cause):
        evaluate(*arguments)


@pytest.fixture
def own_task(tmp_path):
    def write(**keys):
        task = {"classes": ["ill", "none"], "concepts": {"disease": "diseases"}, "method": "class-embeddings"}
        (file := tmp_path / "own.yaml").write_text(json.dumps(task | keys))
        return str(file)

    return write


def test_a_task_with_no_neural_model_is_measured_with_none(evaluate, own_task, tmp_path, monkeypatch):
    monkeypatch.setenv("MONITOR_ENCODER__MODEL", str(tmp_path / "absent"))
    report = json.loads(evaluate("--task", own_task(), "--json", split=True))
    assert [result["method"] for result in report["results"]] == ["default", "no-starter", "nb"]


def test_posts_among_the_task_s_examples_are_not_tested(evaluate, own_task, posts):
    task = own_task(examples={"ill": [posts[0].text.upper()], "none": [posts[-1].text, "flu jabs are in"]})
    assert json.loads(evaluate("--task", task, "--json", split=True))["posts"] == len(posts) - 2
    task = own_task(examples={"ill": [post.text for post in posts], "none": ["flu jabs are in"]})
    with pytest.raises(UserError, match="learned every post"):
        evaluate("--task", task)
