"""Settings of the facts that are read out of posts."""

from pathlib import Path

from monitor.settings.section import Section


class FactSettings(Section):
    """Facts are the places, symptoms, drug reactions and numbers of casualties that a post states."""

    reaction_terms: Path | None = None
    """A CSV or xlsx table that maps our terms for drug reactions to your own, such as MedDRA's. `monitor
    extract --terms` prints one, in which you fill in the column `own term`. A term that you leave blank stays
    ours, and symptoms always keep ours. Signals count reactions by term, so a changed term starts with no
    history.
    """
