from itertools import product

import pytest

from monitor.detection.task import load_task
from monitor.evaluation.protocol import Example
from monitor.settings.encoder import EncoderSettings

ILL = ["my dad has {}", "I was diagnosed with {}", "my aunt is in bed with {}", "I think I have {}"]
NEWS = ["new report on {} research", "a study links diet to {}", "{} research gets funds", "report: {} costs"]
DISEASES = ["asthma", "cancer", "diabetes", "pneumonia", "bronchitis", "measles"]


@pytest.fixture(scope="session")
def posts():
    """Four folds of twelve posts, half of them positive."""
    return [
        Example(sentence.format(disease), label, fold=(row + column) % 4)
        for label, sentences in enumerate([ILL, NEWS])
        for (row, sentence), (column, disease) in product(enumerate(sentences), enumerate(DISEASES))
    ]


@pytest.fixture(scope="session")
def vectors_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


# These two import torch, which takes seconds, so only a test that asks for them does.
@pytest.fixture(scope="session")
def bench(vectors_folder):
    from monitor.evaluation.workbench import Workbench

    return Workbench(load_task("phm"), EncoderSettings(precision="fp32"), vectors_folder)


@pytest.fixture(scope="session")
def load_method():
    from monitor.evaluation.catalogue import load_method

    return load_method
