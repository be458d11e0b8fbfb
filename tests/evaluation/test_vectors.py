import numpy as np
import pytest

from monitor.concepts.passages import Passage
from monitor.errors import UserError
from monitor.evaluation.vectors import cached

pytestmark = pytest.mark.encoder

PASSAGES = [Passage("my son has mumps", (), spans) for spans in (((3, 6),), ((11, 16),), ())]


def test_stored_vectors_are_the_encoders_and_are_not_computed_twice(bench, tmp_path, monkeypatch):
    encoder = bench.featurizer().encoder
    expected = encoder.encode(PASSAGES)
    cached(encoder, tmp_path)(PASSAGES)
    monkeypatch.setattr(encoder, "_encode", lambda *_: pytest.fail("encoded again"))
    for stored, matrix in zip(cached(encoder, tmp_path)(PASSAGES[::-1]), expected[::-1], strict=True):
        np.testing.assert_array_equal(stored, matrix)


def test_a_damaged_cache_is_named(bench, tmp_path):
    (tmp_path / "vectors-1.sqlite").write_text("no database, and long enough to be taken for one" * 9)
    with pytest.raises(UserError, match="Delete it"):
        cached(bench.featurizer().encoder, tmp_path)(PASSAGES)
