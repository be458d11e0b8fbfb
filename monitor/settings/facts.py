"""Settings of the facts that are read out of posts."""

from pathlib import Path

from monitor.settings.section import Section


class FactSettings(Section):
    """`reaction_terms` is a table that maps our terms for reactions to the user's own."""

    reaction_terms: Path | None = None
