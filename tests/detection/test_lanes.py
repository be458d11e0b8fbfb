import pytest

from monitor.detection.lanes import FEWEST, MOST, Lanes


@pytest.mark.parametrize("count", [2, 3, 16])
def test_parts_keep_every_item_in_order_and_are_of_one_size(count):
    for total in range(1, 300):
        parts = Lanes(count).split(list(range(total)))
        sizes = list(map(len, parts))
        assert [item for part in parts for item in part] == list(range(total))
        assert min(total, FEWEST) <= min(sizes) >= max(sizes) - 1
        assert max(sizes) <= MOST


def test_one_lane_leaves_a_batch_whole():
    assert Lanes().split([0] * 1000) == [[0] * 1000]
