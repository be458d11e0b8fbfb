import json

import pytest

from monitor import Detector
from monitor.cli import app

pytestmark = pytest.mark.encoder
OUTAGES = [
    "the power is out {}",
    "no electricity {} again",
    "blackout {}, lights all off",
    "we lost power {}",
]
OTHERS = [
    "great pizza {}",
    "football match {}",
    "lovely flowers {}",
    "a new gym opened {}",
    "jazz night {}",
    "lost my cat {}",
]
PLACES = ("downtown", "on our street", "at school", "in the village")


def test_a_sentence_and_unlabelled_posts_give_a_working_model(tmp_path, capsys):
    task, posts = tmp_path / "outages.yaml", tmp_path / "posts.txt"
    task.write_text("description: Someone reports that their electricity is out.\nclasses: [outage, none]\n")
    posts.write_text("\n".join(saying.format(place) for saying in OUTAGES + OTHERS for place in PLACES))
    app(["train", str(task), "--unlabeled", str(posts), "--state", str(tmp_path)], standalone_mode=False)
    assert json.loads(capsys.readouterr().out)["pseudo_labels"] > 30
    texts = ["Power cut here since six, no electricity at all", "Had a wonderful pasta for lunch", " "]
    results = Detector.load(task, state=tmp_path).classify(texts, "outages")
    assert [result.label for result in results] == ["outage", "none", "none"]
