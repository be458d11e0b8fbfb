"""What the queries of the page, the report and the export have in common."""

import math
from typing import Any

from monitor.settings.signals import SignalSettings
from monitor.signals import reading
from monitor.signals.history import DAY
from monitor.store.alerts import StoredAlerts
from monitor.store.state import State

Json = dict[str, Any]

# A smaller count of an area or of a reaction might point at a person.
SMALLEST_SHOWN = 5


class View:
    """Queries, usable from any thread. They block, and raise StorageError. Times are Unix seconds.

    Unless told otherwise, a period ends with the newest post seen, so that a replay of old posts shows. Small
    counts of an area or a reaction are hidden where aggregate mode gave any, and everywhere if `mailed`.
    """

    def __init__(self, state: State, settings: SignalSettings, *, mailed: bool = False) -> None:
        self._query = state.query
        self._alerts = StoredAlerts(state)
        self._settings = settings
        self._mailed = mailed

    def newest(self) -> int | None:
        """The end of the last minute with a post."""
        minute = reading.newest_minute(self._query)
        return None if minute is None else (minute + 1) * 60

    def _hides(self, task: str, term: str, start: float, end: float) -> bool:
        return self._mailed or reading.is_private(self._query, task, term, int(start // DAY), int(end // DAY))


def counted(count: float, hide: bool, name: str = "reports") -> Json:
    return {name: None, "hidden": True} if hide and 0 < count < SMALLEST_SHOWN else {name: int(count)}


def rounded(value: float) -> float | None:
    return None if math.isnan(value) else round(float(value), 2)
