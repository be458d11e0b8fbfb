"""The baselines' view of a post."""

import html
import re
from collections.abc import Iterable

from sklearn.feature_extraction.text import CountVectorizer

WORD = r"\w+"


def tidy(texts: Iterable[str]) -> list[str]:
    """Without links and with one name for all accounts, so that no baseline is beaten by noise.

    A post with no word gets one, as no vocabulary may be empty.
    """
    texts = (re.sub(r"https?://\S+", " ", html.unescape(text)) for text in texts)
    texts = (text if re.search(WORD, text) else f"{text} wordless" for text in texts)
    return [" ".join(re.sub(r"@\w+", "@user", text).split()) for text in texts]


def ngrams() -> CountVectorizer:
    """Counts of unigrams and bigrams. One-letter words stay: "I" matters here."""
    return CountVectorizer(ngram_range=(1, 2), token_pattern=WORD)
