"""The words of a row in an export, as their author wrote them."""

import re

from monitor.posts import bluesky, mastodon, twitter
from monitor.posts.columns import Row
from monitor.posts.exports.networks import REDDIT, TWITTER
from monitor.posts.fields import Fields, checked_text, part
from monitor.posts.nesting import follow

# What Reddit puts in place of a text or an author.
GONE = ("[removed]", "[deleted]", "[ Removed by Reddit ]")

# Collectors keep a row on one line by spelling out its breaks. "C:\new" is no such break.
_SPELLED_BREAK = re.compile(r"(?<!\b[A-Za-z]:)(?:\\r)?\\n")
# How R writes a character that the system's encoding lacks.
_R_CHARACTER = re.compile(r"<U\+([0-9A-F]{4}|000[0-9A-F]{5})>")


def wording(values: Fields, network: str | None, in_table: bool) -> str:
    """The title and the text, with the escapes of the network and the collector undone. Raises BadMessage."""
    title, text = (_mended(values.get(role), network, in_table) for role in ("title", "text"))
    # A tweet has no title, so the one that a media monitor gives it only repeats its words.
    if text.strip() and (network in TWITTER or title.rstrip(".… ") in text):
        return text
    return f"{title}\n\n{text}" if text.strip() else title


def with_embeds(text: str, row: Row, fields: Fields) -> str:
    """A Bluesky post's text with that of the card and pictures which lie beside it."""
    beside = row.layout.names["text"][0].rpartition(".")[0]
    embeds = follow(fields, f"{beside}.embed".lstrip("."))
    return bluesky.with_embeds(text, embeds[0] if embeds else None)


def _mended(value: object, network: str | None, in_table: bool) -> str:
    if isinstance(value, list):  # Telegram cuts a text up at each link and change of style.
        value = "".join(
            checked_text(part(piece, "text") if isinstance(piece, dict) else piece) for piece in value
        )
    text = checked_text(value)
    if text.strip() in GONE:
        return ""
    if in_table and "\\n" in text and "\n" not in text:
        text = _SPELLED_BREAK.sub("\n", text)
    if in_table and "<U+" in text:
        text = _R_CHARACTER.sub(lambda code: chr(int(code[1], 16)), text)
    if text.startswith("<p>") or "<br>" in text:
        return mastodon.html_to_text(text)
    return twitter.unescaped(text) if network in (*TWITTER, REDDIT) else text
