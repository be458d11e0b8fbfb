"""Forgetting on request, whether or not a daemon is running."""

import time
from collections import Counter
from collections.abc import Sequence

from monitor.daemon import erasure
from monitor.daemon.authors import author_hasher
from monitor.daemon.broker import publish
from monitor.daemon.notices import Notice, post_key
from monitor.daemon.state import State
from monitor.errors import UserError
from monitor.settings import Settings


def forget(
    settings: Settings, post_ids: Sequence[str], authors: Sequence[str], source: str | None
) -> Counter[str]:
    """Erases from this state folder at once, and tells the workers if there is a broker.

    Returns the rows removed here from each table. Raises UserError; doing it again is always safe.
    """
    here = (settings.state / "state.sqlite").exists()
    if not (here or settings.broker):
        raise UserError(
            f"Nothing is stored in {settings.state}. Pass the daemon's --state DIR, or its --broker URL."
        )
    subjects = list(map(post_key, post_ids))
    if authors:  # A new key would match nothing, and look like success.
        subjects += map(author_hasher(settings, make_key=False), authors)
    notices = [Notice(subject, "forgotten", time.time(), source) for subject in subjects]
    removed: Counter[str] = Counter()
    if here:
        state = State(settings.state)
        erasure.prepare(state)
        with state.transaction() as db:
            removed = erasure.apply(db, notices)
        erasure.scrub(state)
    # The retractions and tombstones that this queued are left to the daemon, now or when it next starts.
    if settings.broker:
        publish(settings, [notice.record() for notice in notices])
    return removed
