import pytest

from monitor.signals.sketch import distinct, sketches, union


def sketch(ids, size):
    return sketches({"other": ["x"], "own": list(ids)}, size)["own"]


@pytest.mark.parametrize("count", [0, 3, 200, 5000, 50_000])
def test_consecutive_ids_are_counted_closely(count):
    assert distinct(sketch(map(str, range(count)), 2048)) == pytest.approx(count, rel=0.06)


def test_ids_in_both_sketches_count_once():
    first, second, both = (sketch(map(str, ids), 64) for ids in (range(60), range(40, 100), range(100)))
    assert union(first, second) == both


def test_stored_sketches_stay_valid():
    assert sketch("abcdef", 8).hex() == "0002000105000302"
