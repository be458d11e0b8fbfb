import random

from monitor.concepts.markup import MARKUP, find_markup

PIECES = [
    *("@", "#", "＃", "&", ";", ":", ".", "/", "-", " ", " ", "\n", "\u3000", "。", "é", "地震", "7"),
    *("http://", "HTTPS://", "www.", "t.co/x", ".com", "co.uk", "amp", "RT", "ann", "flu", "bsky.social"),
]


def test_passing_over_plain_words_loses_no_markup():
    rng, kinds = random.Random(0), set()
    for _ in range(5000):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 14)))
        found = [(each.lastgroup, each.span()) for each in find_markup(text)]
        assert found == [(each.lastgroup, each.span()) for each in MARKUP.finditer(text)], text
        kinds.update(kind for kind, _ in found)
    assert kinds == {"link", "handle", "entity", "hashtag"}
