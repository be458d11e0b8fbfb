"""Settings of learning from live traffic."""

from typing import Annotated

from pydantic import Field, PositiveFloat

from monitor.settings.daemon import Seconds
from monitor.settings.outside_teacher import OutsideTeacherSettings
from monitor.settings.section import Section


class RetrainingSettings(Section):
    """With `enabled` off, no post is pooled and no round runs by itself; labels and models still arrive."""

    enabled: bool = True
    interval_seconds: Seconds = 900
    pool_size: Annotated[int, Field(ge=10, le=20_000)] = 2000
    min_pool: Annotated[int, Field(ge=10)] = 200
    keep_versions: Annotated[int, Field(ge=2)] = 10
    max_minutes: PositiveFloat = 15
    max_memory_gb: PositiveFloat = 2.5
    outside_teacher: OutsideTeacherSettings = OutsideTeacherSettings()
