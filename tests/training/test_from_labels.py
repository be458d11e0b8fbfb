import json

import pytest
from structlog.testing import capture_logs

from monitor import Detector, UserError
from monitor.cli import app
from monitor.detection.store import ModelStore
from monitor.detection.task import load_task
from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.settings import load_settings
from monitor.training.learn import learn

pytestmark = pytest.mark.encoder
THINGS = ("kettle", "toaster", "blender", "printer")
SAYINGS = {
    "complaint": ["my {} broke again", "this {} is awful and I want a refund", "I hate my useless {}"],
    "praise": ["I love my new {}", "this {} is wonderful", "so happy with my great {}"],
    "none": ["{} sale ends Friday", "Ten {} models compared", "Shop the {} range online"],
}
LABELS = [
    Label(Post(saying.format(thing), saying.format(thing)), label)
    for label, sayings in SAYINGS.items()
    for saying in sayings
    for thing in THINGS[:3]
]
UNSEEN = ["my awful printer broke", "I love this wonderful printer", "printer sale online"]


def own_task(folder, more=""):
    path = folder / "products.yaml"
    path.write_text(
        f"classes: [{', '.join(SAYINGS)}]\nconcepts: {{person: people, product: {list(THINGS)}}}\n{more}"
    )
    return path


def taught(folder, task, labels=LABELS, **options):
    ModelStore(folder).add(learn(load_settings(state=folder), load_task(task), labels, **options).model)
    return Detector.load(task, state=folder)


@pytest.fixture(scope="module", autouse=True)
def loaded(tmp_path_factory):
    """Keeps the default encoder in memory from one test to the next."""
    return Detector.from_settings(load_settings(state=tmp_path_factory.mktemp("state"), fast=True), ["phm"])


@pytest.fixture(autouse=True)
def no_teacher(monkeypatch):
    monkeypatch.setenv("MONITOR_FAST", "true")


@pytest.fixture
def monitor(capsys):
    def run(*arguments):
        app(list(map(str, arguments)), standalone_mode=False)
        return capsys.readouterr().out

    return run


def test_a_users_own_task_is_trained_and_applied_by_the_commands(monitor, tmp_path):
    task = own_task(tmp_path)
    rows = "".join(f"{label.post.text};{label.label}\n" for label in LABELS)
    (tmp_path / "labels.csv").write_text("Text;Label\n" + rows)
    posts = [{"id": str(index), "text": text} for index, text in enumerate([*UNSEEN, "", "no keyword"])]
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    trained = monitor("train", task, "--labels", tmp_path / "labels.csv", "--state", tmp_path)
    assert json.loads(trained)["labels"] == {"complaint": 9, "praise": 9, "none": 9}
    judged = monitor("classify", tmp_path / "posts.jsonl", "--task", task, "--state", tmp_path)
    lines = list(map(json.loads, judged.splitlines()))
    assert [line["post_id"] for line in lines] == list("01234")
    assert [line["label"] for line in lines] == [*SAYINGS, "none", "none"]
    assert (lines[3]["error"], lines[4]["score"]) == ("empty", 0)


def test_a_task_with_nothing_to_start_from_says_what_to_do(tmp_path):
    with pytest.raises(UserError, match="monitor train"):
        Detector.load(own_task(tmp_path), state=tmp_path)


def test_examples_in_the_yaml_are_enough_to_start(tmp_path):
    examples = {name: [label.post.text for label in LABELS if label.label == name] for name in SAYINGS}
    task = own_task(tmp_path, f"examples: {json.dumps(examples)}")
    for _ in ("fitted", "kept"):
        results = Detector.load(task, state=tmp_path).classify(UNSEEN, "products")
        assert [result.label for result in results] == list(SAYINGS)


def test_a_fine_tuned_model_is_served_with_its_own_encoder(tmp_path):
    detector = taught(tmp_path, own_task(tmp_path), fine_tune=True)
    tuned = detector.classify(UNSEEN, "products")
    assert [result.label for result in tuned] == list(SAYINGS)
    model = detector.models["products"]
    model.adapter.clear()
    detector.activate(model)
    assert [result.views for result in detector.classify(UNSEEN, "products")] != [r.views for r in tuned]


def test_class_embeddings_serve_with_no_neural_model(tmp_path):
    detector = taught(tmp_path, own_task(tmp_path, "method: class-embeddings"))
    results = detector.classify(UNSEEN, "products")
    assert detector.featurizer is None
    assert [result.label for result in results] == list(SAYINGS)
    assert [evidence.text for evidence in results[0].evidence] == ["my", "printer"]


def test_labels_correct_the_starter_and_keep_the_rest_of_it(tmp_path):
    pets = [
        f"my {pet} has {ill}" for pet in ("cat", "dog", "horse", "rabbit") for ill in ("diabetes", "cancer")
    ]
    labels = [Label(Post(text, text), "health_mention") for text in pets]
    labels += [
        Label(Post(text, text), "none") for text in ("Diabetes walk on Sunday", "Cancer research funded")
    ]
    texts = ["my hamster has diabetes", "Flu shots are free on Friday", "I have the flu"]
    before = Detector.load("phm", state=tmp_path).classify(texts, "phm")[0]
    pet, notice, ill = taught(tmp_path, "phm", labels).classify(texts, "phm")
    assert pet.score > before.score
    assert (notice.positive, ill.positive) == (False, True)


def test_another_encoder_gets_a_starter_fitted_on_the_shipped_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("MONITOR_ENCODER__LAYERS", "1")
    texts = ["At least 14 dead and 60 injured in earthquake", "Donate to the flood relief fund"]
    results = Detector.load("crisis", state=tmp_path).classify(texts, "crisis")
    assert [result.positive for result in results] == [True, False]


def test_models_on_different_encoders_serve_side_by_side(loaded, tmp_path, monkeypatch):
    task, texts = own_task(tmp_path), [f"{text} and I have the flu" for text in UNSEEN]
    with monkeypatch.context() as patch:
        patch.setenv("MONITOR_ENCODER__LAYERS", "2")
        shallow = taught(tmp_path, task).classify(texts, "products")
    both = Detector.load([task, "phm"], state=tmp_path)
    assert both.models["products"].encoder.layers == 2
    assert both.detect(texts) == [
        list(pair) for pair in zip(shallow, loaded.classify(texts, "phm"), strict=True)
    ]


def test_labels_with_no_keyword_teach_too_and_are_told_of(tmp_path):
    more = [Label(Post(text, text), "complaint") for text in ("utter junk", "utter junk, avoid", "such junk")]
    with capture_logs() as logs:
        detector = taught(tmp_path, own_task(tmp_path), LABELS + more)
    assert any("3 of the 30 labelled posts hold no keyword" in line["event"] for line in logs)
    assert detector.classify(["utter junk"], "products")[0].score == 0
    assert detector.classify_all(["utter junk"], "products")[0].label == "complaint"


def test_training_needs_labels_or_unlabelled_posts(monitor):
    with pytest.raises(UserError, match="--labels FILE, --unlabeled FILE or both"):
        monitor("train", "phm")


def test_labels_that_hold_no_keyword_are_refused(tmp_path):
    with pytest.raises(UserError, match="holds a keyword"):
        taught(tmp_path, "phm", [Label(Post("1", "hello"), "none"), Label(Post("2", "hi"), "health_mention")])
