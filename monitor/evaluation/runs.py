"""Running a method over trials. Each prediction is stored as it is made, so a stopped run resumes."""

import hashlib
import json
from pathlib import Path

from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from monitor.detection.store import replacing
from monitor.errors import UserError
from monitor.evaluation.method import Method, Prediction
from monitor.evaluation.protocol import Trial

FORMAT = 1
"""The finished trials of `monitor evaluate`. The version is part of each one's key, and rises when a release
changes what a method predicts, so that the old ones go unused.
"""


class Runs:
    """Predictions in a folder, each found by its method and by every post and label of its trial."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stored(self, method: Method, trial: Trial) -> Prediction | None:
        """None if the trial has not been run, or its file is damaged."""
        try:
            return Prediction(**load_file(self._path(method, trial)))
        except (OSError, SafetensorError):
            return None

    def predict(self, method: Method, trial: Trial) -> Prediction:
        """The stored prediction, or else a new one. Raises UserError if the folder cannot be written."""
        if prediction := self.stored(method, trial):
            return prediction
        prediction = method.fit(trial.training)(trial.texts)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._path(method, trial)) as file:
                file.write(save({"scores": prediction.scores.copy(), "labels": prediction.labels.copy()}))
        except OSError as error:
            raise UserError(f"Cannot write to {self.folder}: {error}. Give another --cache.") from error
        return prediction

    def _path(self, method: Method, trial: Trial) -> Path:
        training = trial.training
        content = [FORMAT, method.identity, training.seed, training.texts, training.labels.tolist()]
        content += [training.people, training.unlabeled, trial.texts]
        if training.earlier:
            content += [training.earlier.texts, training.earlier.labels.tolist()]
        return self.folder / f"{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:32]}.safetensors"
