import pytest

from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.trainer import Trainer

pytestmark = pytest.mark.encoder
TEXTS = ["my mom was diagnosed with cancer", "Flu shots are free on Friday", "my hamster has diabetes"]


def test_opinions_are_the_students_until_labels_correct_them(detector):
    trainer = Trainer(detector, detector.models["phm"])
    served = [result.score for result in detector.classify(TEXTS, "phm")]
    assert trainer.opinions([], TEXTS).scores == pytest.approx(served, abs=2e-4)
    pets = [Label(Post(pet, f"my {pet} has diabetes"), "health_mention") for pet in ("cat", "dog", "rabbit")]
    assert trainer.opinions(pets, TEXTS).scores[2] > served[2]
    assert trainer.is_encoded(TEXTS[0]) and not trainer.is_encoded("I have the flu")
