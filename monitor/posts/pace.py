"""How much of a backlog goes into one batch."""

import time
from collections.abc import Callable

# A batch may always hold this many messages, and holds more only if they take about this long.
USUAL_SIZE, SECONDS = 512, 0.5


class Pace:
    """Batches of cheap messages grow, which spreads what each batch costs over more of them.

    Those of dear ones do not, as a stop and a rebalance wait for the batch in hand. `size` is for the next.
    """

    def __init__(self, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = most
        self._clock = clock
        self._free_at = clock()
        self.size = min(USUAL_SIZE, most)

    def timing(self, count: int) -> Callable[[], None]:
        """What to call when this batch is done. The time that it waits behind another does not count."""
        cut_at = self._clock()

        def done() -> None:
            began, self._free_at = max(cut_at, self._free_at), self._clock()
            growth = SECONDS / max(self._free_at - began, SECONDS / 4)
            self.size = min(max(round(count * growth), USUAL_SIZE), self._most)

        return done
