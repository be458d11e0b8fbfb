"""Every method that `monitor evaluate` can measure, by name.

Ask for one as `NAME` or `NAME:OPTION=VALUE,OPTION=VALUE`. The option `encoder` is a model's name or folder,
and is the configured one unless it has another default. Where a method tries several values, three-fold
validation on the drawn labels chooses. `fasttext` and `setfit` need `pip install
'codecomp-monitor[baselines]'`.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from inspect import signature
from typing import Any, Literal

import numpy as np
from pydantic import PositiveInt, ValidationError, validate_call

from monitor.encoder.loading import load_pretrained
from monitor.errors import UserError
from monitor.evaluation import co_decomp
from monitor.evaluation.method import Method, Prediction, Predictor, Training, encoder_identity
from monitor.evaluation.workbench import Workbench
from monitor.learning.class_embeddings import ClassEmbeddings
from monitor.settings.encoder import EncoderSettings
from monitor.settings.section import explain

BERT_BASE = "google-bert/bert-base-uncased"


def load_method(request: str, bench: Workbench) -> Method:
    """Raises UserError for an unknown name, a wrong option or a missing library."""
    name, _, listed = request.partition(":")
    build = CATALOGUE.get(name.strip().lower())
    if not build:
        raise UserError(f"There is no method {name!r}. Give one of: {', '.join(CATALOGUE)}.")
    options = {
        key.strip(): value.strip() for key, _, value in (o.partition("=") for o in listed.split(",") if o)
    }
    if options.get("encoder"):  # No shell expands a tilde in the middle of a word.
        options["encoder"] = EncoderSettings(model=options["encoder"]).model
    try:
        return validate_call(config={"arbitrary_types_allowed": True})(build)(bench, **options)
    except ValidationError as error:
        known = ", ".join(list(signature(build).parameters)[1:]) or "none"
        raise UserError(f"Wrong options for {name}: {explain(error)}. Its options are: {known}.") from error


def _baseline(module: str) -> Any:
    """Imported on demand: some take seconds, and some need the extra."""
    try:
        return import_module(f"monitor.evaluation.baselines.{module}")
    except ModuleNotFoundError as error:
        raise UserError(
            f"This method needs {error.name}: pip install 'codecomp-monitor[baselines]'."
        ) from error


def _require(bench: Workbench, encoder: str) -> str:
    """The named or else the configured encoder, opened once now so that a wrong name is refused clearly."""
    model = encoder or bench.settings.model
    load_pretrained(EncoderSettings(model=model))
    return model


def _nb(bench: Workbench, /) -> Method:
    """Naive Bayes over words and pairs of words."""
    return Method("nb", _baseline("naive_bayes").naive_bayes)


def _em(bench: Workbench, /) -> Method:
    """`nb` with expectation maximisation over 10, 20, 50 or 100 unlabelled posts."""
    return Method("em", _baseline("naive_bayes").expectation_maximisation)


def _fasttext(bench: Workbench, /) -> Method:
    """FastText for 25 epochs, at a learning rate of 0.05, 0.1, 0.25 or 0.5."""
    return Method("fasttext", _baseline("fast_text").fast_text)


def _wespad(bench: Workbench, /, *, encoder: str = "") -> Method:
    """WESPAD, with 3 to 5 clusters and a threshold of 0.05, 0.15 or 0.3.

    It lacks the dependency subtrees and the author's neighbouring posts, and the encoder's word pieces stand
    in for word2vec.
    """
    model = _require(bench, encoder)
    return Method(f"wespad {encoder_identity(model)}", partial(_baseline("wespad").wespad, model=model))


def _bert_base(bench: Workbench, /, *, encoder: str = BERT_BASE, epochs: PositiveInt = 15) -> Method:
    """BERT, fine-tuned under a linear layer on the mean of its tokens, in batches of 8."""
    _require(bench, encoder)
    fit = partial(_baseline("bert").fine_tuned, model=encoder, epochs=epochs, device=bench.device)
    return Method(f"bert {encoder_identity(encoder)} {epochs}", fit, learns_in_stages=True)


def _bert_adapted(bench: Workbench, /, *, encoder: str, epochs: PositiveInt = 15) -> Method:
    """`bert-base` on a folder from `monitor adapt --no-replace`, which `encoder` must name."""
    return _bert_base(bench, encoder=encoder, epochs=epochs)


def _co_be_le(bench: Workbench, /, *, encoder: str = "") -> Method:
    """25 rounds of co-training between `nb` and a logistic regression on the vectors of whole posts.

    The paper chose among 13, 25 and 50 rounds.
    """
    fit = partial(_baseline("co_be_le").co_be_le, encode=partial(bench.post_vectors, encoder))
    return Method(f"co-be-le {bench.featurizer(encoder).identity}", fit)


def _setfit(bench: Workbench, /, *, encoder: str = "", iterations: PositiveInt = 20) -> Method:
    """SetFit, on twice `iterations` pairs a label. Its threshold gives the labels' share of positives."""
    model = _require(bench, encoder)
    fit = partial(_baseline("set_fit").set_fit, model=model, iterations=iterations, device=bench.device)
    return Method(f"setfit {encoder_identity(model)} {iterations}", fit)


def _class_embeddings(
    bench: Workbench,
    /,
    *,
    weighting: Literal["counts", "tfidf"] = "tfidf",
    svd: PositiveInt | None = None,
    one_class: Literal["positive", "negative"] | None = None,
    refined: bool = True,
) -> Method:
    """The method of Barathi Ganesh et al. (2017), which is theirs as described with `refined=no`.

    `weighting` is `tfidf` or `counts`, `svd` is a rank, and `one_class` is `positive` or `negative`.
    """

    def fit(training: Training) -> Predictor:
        modelled = {"positive": 0, "negative": training.classes - 1, None: None}[one_class]
        model = ClassEmbeddings(weighting, svd, modelled, refined).fit(training.texts, training.labels)
        return lambda texts: Prediction(
            1 - model.predict_proba(texts)[:, -1], np.asarray(model.predict(texts))
        )

    return Method(f"class-embeddings {weighting} {svd} {one_class} {refined}", fit)


CATALOGUE: dict[str, Callable[..., Method]] = {
    "default": co_decomp.default,
    "no-starter": co_decomp.no_starter,
    "paper": co_decomp.paper,
    "nb": _nb,
    "em": _em,
    "fasttext": _fasttext,
    "wespad": _wespad,
    "bert-base": _bert_base,
    "bert-tw": _bert_adapted,
    "bert-dr": _bert_adapted,
    "co-be-le": _co_be_le,
    "setfit": _setfit,
    "class-embeddings": _class_embeddings,
}
