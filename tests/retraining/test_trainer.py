import pytest

from monitor.posts.labels import Label
from monitor.posts.post import Post
from monitor.retraining.trainer import Trainer
from monitor.training.parts import Part

pytestmark = pytest.mark.encoder
TEXTS = ["my mom was diagnosed with cancer", "Flu shots are free on Friday", "my hamster has diabetes"]


def test_opinions_are_the_students_until_labels_correct_them(detector):
    trainer, posts = Trainer(detector, "phm"), [Post(text, text) for text in TEXTS]
    served = [result.score for result in detector.classify(TEXTS, "phm")]
    assert trainer.opinions(Part.ENGLISH, [], posts).scores == pytest.approx(served, abs=2e-4)
    pets = [Label(Post(pet, f"my {pet} has diabetes"), "health_mention") for pet in ("cat", "dog", "rabbit")]
    assert trainer.opinions(Part.ENGLISH, pets, posts).scores[2] > served[2]
    assert trainer.is_encoded(posts[0]) and not trainer.is_encoded(Post("", "I have the flu"))
