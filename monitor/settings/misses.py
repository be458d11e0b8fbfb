"""Settings of the search for reports that hold no keyword."""

from typing import Annotated

from pydantic import Field

from monitor.settings.section import Section


class MissSettings(Section):
    """The search for reports that raise no alert because they hold no keyword."""

    sample_per_minute: Annotated[int, Field(ge=0, le=5000)] = 100
    """How many of each minute's posts a worker draws at random and searches, whatever the traffic. 0 turns
    the search off, as does turning off `retraining.enabled`.
    """
