"""Which story an alert belongs to.

A story's id comes from the words of its first post, so workers that meet the same words at the same moment
agree without asking each other. A post with a few words changed joins the story that it finds. If two
workers begin one story under two ids, every store files both under the one that came first on the topic.
"""

import asyncio
import hashlib
import sqlite3
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from monitor.concepts.lexicon import word_classes
from monitor.detection.alert import Alert
from monitor.errors import StorageError
from monitor.failures import outlived
from monitor.language_folders import shipped_or_base
from monitor.posts.copies import MIN_WORDS, fewest_words, words_of
from monitor.posts.languages import language_of
from monitor.store.state import State

_PHRASES = 4
_TRIED_BY_PHRASE = 3
# The share of the shorter text's words, and of the longer one's, that a copy has in common with it.
_OF_SHORTER, _OF_LONGER = 0.85, 0.6
_REMEMBERED_PHRASES = 20_000
_MIN_WORDS_WITH_TOLL = 4


@dataclass(frozen=True)
class Wording:
    """`named` has the words of each term and place that the post names.

    Copies very likely share one of their `phrases`, which are the least hashes of three words in a row.
    A text that many could write by themselves has none, and its `story` is its own.
    """

    words: frozenset[str]
    fewest: int
    named: dict[str, set[str]]
    phrases: list[int]
    story: str

    @classmethod
    def of(cls, alert: Alert) -> "Wording":
        post, facts = alert["post"], alert.get("facts", ())
        words = words_of(post["text"])
        different = frozenset(words)
        if alert.get("about") == "self" or different & _first_person(post.get("lang")):
            fewest = MIN_WORDS  # Its link may be a photograph.
        elif any(fact["kind"] == "toll" for fact in facts):
            fewest = _MIN_WORDS_WITH_TOLL
        else:
            fewest = fewest_words(post["text"])
        if len(different) < fewest:
            return cls(different, fewest, {}, [], _story_id(f"{post.get('source')}\n{post['id']}"))
        names = [(each["term"], each["text"]) for each in alert["evidence"] if each.get("term")]
        names += [(each.get("name", each["text"]), each["text"]) for each in facts if each["kind"] == "place"]
        named = {name: said for name, text in names if (said := {*words_of(text.lstrip("#"))}) <= different}
        runs = (" ".join([alert["task"], *words[at : at + 3]]) for at in range(len(words) - 2))
        hashes = b"".join(hashlib.shake_128(run.encode()).digest(4 * _PHRASES) for run in runs)
        phrases = np.frombuffer(hashes, "<i4").reshape(-1, _PHRASES).min(axis=0).tolist()
        return cls(different, fewest, named, phrases, _story_id(" ".join(sorted(different))))

    def copies(self, other: "Wording") -> bool:
        """The same sentence about another disease or town is no copy."""
        shared = len(self.words & other.words)
        shorter, longer = sorted((len(self.words), len(other.words)))
        if shared < max(self.fewest, other.fewest, _OF_SHORTER * shorter, _OF_LONGER * longer):
            return False
        return not (self._names_more_than(other) and other._names_more_than(self))

    def _names_more_than(self, other: "Wording") -> bool:
        return any(name not in other.named and not said <= other.words for name, said in self.named.items())


class Grouper:
    """Gives new alerts their `story`. It remembers its latest, which may not have reached the store yet."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._recent: OrderedDict[int, tuple[Wording, str]] = OrderedDict()

    async def group(self, alerts: Sequence[Alert]) -> None:
        if alerts:
            await asyncio.to_thread(self._group, alerts)

    def _group(self, alerts: Sequence[Alert]) -> None:
        for alert in alerts:
            wording, story = Wording.of(alert), None
            with outlived("state", StorageError), self._state.reading() as db:
                story = stored_story(db, wording)
            recent = (self._recent[each] for each in wording.phrases if each in self._recent)
            story = story or next((its for other, its in recent if wording.copies(other)), wording.story)
            alert["story"] = story
            for phrase in wording.phrases:
                self._recent[phrase] = (wording, story)
                self._recent.move_to_end(phrase)
        while len(self._recent) > _REMEMBERED_PHRASES:
            self._recent.popitem(last=False)


def stored_story(db: sqlite3.Connection, wording: Wording) -> str | None:
    """That of a stored alert which it is a copy of."""
    return next((each["story"] for each in _alike(db, wording) if wording.copies(Wording.of(each))), None)


def _alike(db: sqlite3.Connection, wording: Wording) -> Iterator[Alert]:
    """The latest alerts that share a phrase with it, those that share the most first."""
    latest = (
        f"SELECT * FROM (SELECT cursor FROM phrases WHERE p{at} = ? ORDER BY 1 DESC LIMIT {_TRIED_BY_PHRASE})"
        for at in range(_PHRASES)
    )
    sql = f"SELECT cursor FROM ({' UNION ALL '.join(latest)}) GROUP BY 1 ORDER BY count(*) DESC, 1 DESC"
    for row in db.execute(sql, wording.phrases).fetchall() if wording.phrases else ():
        for (alert,) in db.execute("SELECT alert FROM alerts WHERE cursor = ?", row).fetchall():
            yield msgspec.json.decode(alert)


def _first_person(tag: str | None) -> frozenset[str]:
    return word_classes("people", shipped_or_base(language_of(tag))).get("first person", frozenset())


def _story_id(of: str) -> str:
    return hashlib.blake2b(of.encode(errors="replace"), digest_size=8).hexdigest()
