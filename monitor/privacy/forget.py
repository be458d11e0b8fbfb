"""Forgetting on request, whether or not a daemon is running."""

import time
from collections import Counter
from collections.abc import Sequence

from monitor.errors import UserError
from monitor.kafka.clients import publish
from monitor.privacy import erasure
from monitor.privacy.authors import Authors
from monitor.privacy.removals import Removal
from monitor.settings import Settings
from monitor.store.alerts import post_key
from monitor.store.state import DATABASE, State


def forget(
    settings: Settings, post_ids: Sequence[str], authors: Sequence[str], source: str | None
) -> Counter[str]:
    """Erases from this state folder at once, and tells the workers if there is a broker.

    Returns the rows removed here from each table. Raises UserError; doing it again is always safe.
    """
    here = (settings.state / DATABASE).exists()
    if not (here or settings.broker):
        raise UserError(
            f"Nothing is stored in {settings.state}. Pass the daemon's --state DIR, or its --broker URL."
        )
    subjects = list(map(post_key, post_ids))
    if authors:  # A new key would match nothing, and look like success.
        subjects += map(Authors(settings, make_key=False).hash, authors)
    removals = [Removal(subject, "forgotten", time.time(), source) for subject in subjects]
    removed: Counter[str] = Counter()
    if here:
        state = State(settings.state)
        with state.transaction() as db:
            removed = erasure.apply(db, removals)
        erasure.scrub(state)
    # The retractions and tombstones that this queued are left to the daemon, now or when it next starts.
    publish(settings, [removal.record() for removal in removals])
    return removed
