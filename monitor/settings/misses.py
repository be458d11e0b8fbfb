"""Settings of the search for reports that hold no keyword."""

from typing import Annotated

from pydantic import Field

from monitor.settings.section import Section


class MissSettings(Section):
    """Each worker draws this many of a minute's posts, whatever the traffic. With 0 it draws none."""

    sample_per_minute: Annotated[int, Field(ge=0, le=5000)] = 100
