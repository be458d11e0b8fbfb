"""Live connections to the networks."""

from collections.abc import Collection, Mapping

from monitor.errors import UserError
from monitor.settings import Settings
from monitor.sources.bluesky import Bluesky
from monitor.sources.mastodon import Mastodon
from monitor.sources.source import Received, Source
from monitor.sources.x import X

__all__ = ["Received", "Source", "open_source"]


def open_source(
    name: str, settings: Settings, cursor: str | None, keywords: Mapping[str, Collection[str]]
) -> Source:
    """The named source, not yet connected. Raises UserError for an unknown name or missing settings.

    `cursor` is that of the last message safely handled. `keywords` has the languages that each is wanted in,
    where none means any. Only X uses them: the others send everything.
    """
    match name.lower():
        case "bluesky":
            return Bluesky(settings.sources, cursor)
        case "mastodon":
            return Mastodon(settings.sources)
        case "x":
            return X(settings.sources, cursor, keywords)
    raise UserError(f"There is no source {name!r}. Choose bluesky, mastodon or x.")
