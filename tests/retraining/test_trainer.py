import numpy as np
import pytest

from monitor.detection.featurizer import Featurizer
from monitor.retraining.trainer import Trainer
from monitor.settings.encoder import EncoderSettings

pytestmark = pytest.mark.encoder
TEXTS = ["my aunt has the flu", "I have had diabetes for years", "Flu shots on Friday", "Cancer charity run"]


def test_a_model_is_retrained_on_its_own_encoder(detector):
    shallow = Featurizer.load(EncoderSettings(layers=1), detector.tasks.values())
    serving, starter = detector.starter("phm", featurizer=shallow), detector.starter("phm")
    trainer = Trainer(detector, serving)
    posts = trainer.read("labels", TEXTS)
    candidate = trainer.teach(posts, np.array([0, 0, 1, 1]), "four")
    detector.activate(candidate)
    served = [result.score for result in detector.classify(TEXTS, "phm")]
    assert candidate.encoder == shallow.encoder.spec
    assert served == pytest.approx(trainer.chances(candidate, posts)[:, 0], abs=2e-4)
    assert not trainer.suits(starter)
