"""Posts whose places are marked with brackets, as the tagger would find them."""

import re

from monitor.posts.post import Post


def marked(text, **fields):
    """The post without its brackets, and the spans that they held."""
    spans = [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in enumerate(re.finditer(r"\[.*?\]", text))]
    return Post("1", re.sub(r"[][]", "", text), **fields), spans


def brief(place):
    """Such as "Paris US-TX"."""
    return place and f"{place.name} {place.region or place.country}"
