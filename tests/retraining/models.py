"""Stores on a folder, and models that are only ever stored, never served."""

import numpy as np

from monitor.detection.model import Model
from monitor.detection.task import load_task
from monitor.encoder.spec import EncoderSpec
from monitor.learning.scoring import Committee, Linear
from monitor.privacy.authors import Authors
from monitor.retraining.stores import Stores
from monitor.settings import load_settings
from monitor.store.state import State


def model(version=0, **card):
    committee = Committee({"post": Linear(np.zeros((2, 1)), np.zeros(1))}, 1.0, np.zeros(1))
    return Model("phm", version, ("health_mention", "none"), committee, EncoderSpec("other"), 0.5, (), card)


def stores_in(folder, **retraining):
    settings = load_settings(state=folder, retraining=retraining)
    return Stores(settings, {"phm": load_task("phm")}, State(folder), Authors(settings))
