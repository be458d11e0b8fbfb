import pytest

from monitor.posts.pace import Pace


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def sizes(seconds_each, most=4096):
    """Those of the batches of a backlog, whose messages take the next of these times in each."""
    clock, found = Clock(), []
    pace = Pace(most, clock)
    for seconds in seconds_each:
        found.append(pace.size)
        done = pace.timing(pace.size)
        clock.now += pace.size * seconds
        done()
    return found


@pytest.mark.parametrize(
    ("seconds_each", "expected"),
    [
        ([0] * 4, [512, 2048, 4096, 4096]),
        ([0.0005] * 3, [512, 1000, 1000]),
        ([0.01] * 3, [512, 512, 512]),
        ([0, 0, 0.01, 0.01], [512, 2048, 4096, 512]),
    ],
)
def test_batches_grow_only_while_they_take_under_half_a_second(seconds_each, expected):
    assert sizes(seconds_each) == expected


def test_no_batch_is_larger_than_the_setting():
    assert sizes([0, 0.01, 0], most=10) == [10, 10, 10]


def test_a_few_quick_messages_do_not_let_a_large_batch_in():
    pace = Pace(4096, Clock())

    pace.timing(5)()

    assert pace.size == 512


def test_a_batch_that_was_fetched_ahead_is_timed_from_its_turn():
    clock = Clock()
    pace = Pace(4096, clock)
    first, second = pace.timing(512), pace.timing(512)

    clock.now = 10
    first()
    clock.now = 10.25
    second()

    assert pace.size == 1024
