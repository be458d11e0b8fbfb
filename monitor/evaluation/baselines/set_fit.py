"""SetFit (Tunstall et al. 2022), with its own library."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from sentence_transformers import SentenceTransformer
from setfit import SetFitModel, Trainer, TrainingArguments
from sklearn.linear_model import LogisticRegression

from monitor.encoder.adaptation import mixed_precision
from monitor.encoder.spec import PINNED
from monitor.evaluation.baselines.text import tidy
from monitor.evaluation.method import Prediction, Predictor, Training


def set_fit(training: Training, model: str, iterations: int, device: torch.device) -> Predictor:
    """Trained on 2 x `iterations` pairs a label. Its own threshold finds almost none of a rare class, so the
    threshold is placed where the share of positives among unlabelled posts is that among the labels.
    """
    body = SentenceTransformer(model, revision=PINNED.get(model), device=str(device))
    body[0].forward = mixed_precision(device)(body[0].forward)
    classifier = SetFitModel(body, LogisticRegression(class_weight="balanced"))
    posts = Dataset.from_dict({"text": tidy(training.texts), "label": training.labels.tolist()})
    with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        quiet: dict[str, Any] = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
        schedule = TrainingArguments(folder, num_iterations=iterations, seed=training.seed, **quiet)
        Trainer(classifier, schedule, train_dataset=posts).train()

    def believe(texts: Sequence[str]) -> Any:
        return classifier.predict_proba(tidy(texts), as_numpy=True, show_progress_bar=False).astype(float)

    negative = training.classes - 1
    sample = 1 - believe(training.unlabeled[:500] or training.texts)[:, negative]
    threshold = np.quantile(sample, np.mean(training.labels == negative))

    def predict(texts: Sequence[str]) -> Prediction:
        beliefs = believe(texts)
        scores = 1 - beliefs[:, negative]
        return Prediction(scores, np.where(scores >= threshold, beliefs[:, :negative].argmax(1), negative))

    return predict
