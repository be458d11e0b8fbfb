"""FastText (Grave et al. 2017), with floret: its own library, under a name that is free.

The name `fasttext` is taken by the build that tells a post's language, which cannot train.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import floret
import numpy as np

from monitor.evaluation.baselines.text import tidy
from monitor.evaluation.baselines.tuning import tuned
from monitor.evaluation.method import Prediction, Predictor, Training

WIDTH = 100


def fast_text(training: Training) -> Predictor:
    """The paper also tunes the window size, which the library's classifier does not use."""
    return tuned(_fit, (0.5, 0.25, 0.1, 0.05), training)


def _fit(training: Training, rate: float) -> Predictor:
    lines = _lines(training.texts)
    # On one thread the library fills only a tenth of its vectors and leaves the rest as memory had them.
    words = sorted({"</s>", *" ".join(lines).split()})
    start = np.random.default_rng(training.seed).integers(-100, 101, (len(words), WIDTH)).tolist()
    with TemporaryDirectory() as folder:
        posts, vectors = Path(folder, "posts"), Path(folder, "vectors")
        posts.write_text("".join(map("__label__{} {}\n".format, training.labels, lines)), "utf-8")
        rows = (f"{word} {'e-4 '.join(map(str, row))}e-4\n" for word, row in zip(words, start, strict=True))
        vectors.write_text(f"{len(words)} {WIDTH}\n{''.join(rows)}", "utf-8")
        model = floret.train_supervised(
            str(posts), pretrainedVectors=str(vectors), dim=WIDTH, lr=rate, epoch=25, thread=1, verbose=0
        )

    def predict(texts: Sequence[str]) -> Prediction:
        probabilities = np.zeros((len(texts), training.classes))
        for row, line in enumerate(_lines(texts)):
            # Under NumPy 2, `model.predict` gives every label the first one's probability.
            for value, name in model.f.predict(f"{line}\n", -1, 0, "strict"):
                probabilities[row, int(name.removeprefix("__label__"))] = value
        return Prediction.likeliest(probabilities.clip(0, 1))

    return predict


def _lines(texts: Sequence[str]) -> list[str]:
    """Underscores part words, so that no post can pass for a label."""
    return [" ".join(re.findall(r"[^\W_]+|[^\s\0]", text.lower())) for text in tidy(texts)]
