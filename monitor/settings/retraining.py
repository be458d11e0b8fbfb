"""Settings of learning from live traffic."""

from typing import Annotated

from pydantic import Field, PositiveFloat

from monitor.settings.daemon import Seconds
from monitor.settings.outside_teacher import OutsideTeacherSettings
from monitor.settings.section import Section


class RetrainingSettings(Section):
    """Learning from live traffic.

    Each task keeps a pool of recent posts. When enough posts or labels are new, a round trains a new model on
    both, which serves if it passes a comparison with the current one.
    """

    enabled: bool = True
    """Whether posts are pooled and rounds start by themselves. With this off, labels and models that others
    send still arrive.
    """
    interval_seconds: Seconds = 900
    """The least time between two rounds of a task. Ten new labels cut it to a minute."""
    pool_size: Annotated[int, Field(ge=10, le=20_000)] = 2000
    """The most posts in a task's pool. The oldest make way. A larger pool may need a larger `max_memory_gb`.
    """
    min_pool: Annotated[int, Field(ge=10)] = 200
    """With fewer different posts than this in the pool, a round learns from labels alone."""
    keep_versions: Annotated[int, Field(ge=2)] = 10
    """How many versions of a task's model are kept. Older ones go, except the one that serves and the last
    that was trained or chosen by hand.
    """
    max_minutes: PositiveFloat = 15
    """The processor time at which a round is ended. With less than the default, a round also plans less
    training.
    """
    max_memory_gb: PositiveFloat = 2.5
    """The memory at which a round is ended, in gigabytes."""
    outside_teacher: OutsideTeacherSettings = OutsideTeacherSettings()
