"""The first paper's protocol: which posts are labelled, unlabelled and tested in each trial."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedGroupKFold

from monitor.concepts.markup import HANDLE, LINK
from monitor.errors import UserError
from monitor.evaluation.method import Training
from monitor.posts.labels import Label

FOLDS = 10
OUT_OF_DOMAIN = 500
ALL_TOPICS = "all"
_TRIMMINGS = re.compile(rf"{LINK}|(?:\b(?i:rt)[\s:]*+)?{HANDLE}:?")


@dataclass(frozen=True)
class Example:
    """A labelled post. `label` indexes the task's classes, the negative one last."""

    text: str
    label: int
    topic: str = ALL_TOPICS
    fold: int | None = None
    split: str | None = None
    person: tuple[int, int] | None = None

    @classmethod
    def of(cls, row: Label, classes: Sequence[str]) -> "Example":
        split = row.split and row.split.lower()
        return cls(
            row.post.text, classes.index(row.label), row.topic or ALL_TOPICS, row.fold, split, row.person
        )


@dataclass(frozen=True)
class Protocol:
    """`labels` None means all. With `split`, that split is tested in place of each fold in turn.

    Of `out_of_domain`, up to 500 posts of each class are learned first, as in the paper's Table 7.
    """

    labels: int | None = 100
    repeats: int = 1
    folds: tuple[int, ...] = ()
    topics: tuple[str, ...] = ()
    split: str | None = None
    seed: int = 0
    out_of_domain: Sequence[Example] = ()


@dataclass(frozen=True)
class Trial:
    """One fit and its test. `rows` are the tested posts' positions among the examples."""

    topic: str
    fold: int
    repeat: int
    training: Training
    rows: NDArray[np.int64]
    texts: list[str]
    truth: NDArray[np.int64]


def trials(examples: Sequence[Example], classes: int, protocol: Protocol) -> Iterator[Trial]:
    """Each topic is its own data set. A draw depends on the seed, topic, fold and repeat alone, so every
    method gets the same, and a larger draw holds the smaller. Raises UserError if the data cannot serve.
    """
    topics = sorted({example.topic for example in examples})
    _require("topic", protocol.topics, topics, ALL_TOPICS)
    earlier = _earlier(examples, classes, protocol) if protocol.out_of_domain else None
    for topic in protocol.topics or topics:
        rows = np.array([row for row, example in enumerate(examples) if example.topic == topic])
        posts = [examples[row] for row in rows]
        labels = np.array([post.label for post in posts])
        _, copies = np.unique([zlib.crc32(plain(post.text)) for post in posts], return_inverse=True)
        for fold, train, test in _partitions(posts, labels, protocol):
            pool = np.flatnonzero(train & ~np.isin(copies, copies[test]))
            if len(set(labels[pool])) < classes:
                raise _too_few(topic, "lacks a class outside its test posts")
            for repeat in range(protocol.repeats):
                random = np.random.default_rng([protocol.seed, zlib.crc32(topic.encode()), abs(fold), repeat])
                order = _each_class_first(random.permutation(pool), labels)
                drawn = order[: protocol.labels]
                training = Training(
                    texts=[posts[post].text for post in drawn],
                    labels=labels[drawn],
                    people=[posts[post].person for post in drawn],
                    unlabeled=[posts[post].text for post in order[len(drawn) :]],
                    classes=classes,
                    seed=int(random.integers(2**31)),
                    earlier=earlier,
                )
                texts = [posts[post].text for post in np.flatnonzero(test)]
                yield Trial(topic, fold, repeat, training, rows[test], texts, labels[test])


def _earlier(examples: Sequence[Example], classes: int, protocol: Protocol) -> Training:
    own = {plain(example.text) for example in examples}
    posts = [post for post in protocol.out_of_domain if plain(post.text) not in own]
    posts = [posts[row] for row in np.random.default_rng(protocol.seed).permutation(len(posts))]
    groups = [[post for post in posts if post.label == label][:OUT_OF_DOMAIN] for label in range(classes)]
    if not all(groups):
        raise UserError(
            "The out-of-domain file needs posts of every class that are not among those measured."
        )
    texts, labels, people = zip(
        *((p.text, p.label, p.person) for group in groups for p in group), strict=True
    )
    return Training(list(texts), np.array(labels), list(people), [], classes, protocol.seed)


def plain(text: str) -> bytes:
    """The same for two copies of a text."""
    return " ".join(text.casefold().split()).encode(errors="replace")


def _each_class_first(order: NDArray[np.int64], labels: NDArray[np.int64]) -> NDArray[np.int64]:
    """No method can learn a class that was not drawn. The draw is otherwise plain, not stratified."""
    firsts = np.unique(labels[order], return_index=True)[1]
    return np.concatenate([order[firsts], np.delete(order, firsts)])


def _partitions(
    posts: Sequence[Example], labels: NDArray[np.int64], protocol: Protocol
) -> Iterator[tuple[int, NDArray[np.bool_], NDArray[np.bool_]]]:
    """Each test's number, with the masks of the posts to train on and to test."""
    topic = posts[0].topic
    if protocol.split:
        splits = np.array([post.split or "" for post in posts])
        _require("split", [protocol.split], sorted(set(splits.tolist()) - {""}), topic)
        yield 0, (splits != protocol.split) & (splits != "test"), splits == protocol.split
        return
    given = [post.fold for post in posts if post.fold is not None]
    if 0 < len(given) < len(posts):
        raise UserError(f"{len(posts) - len(given)} posts have no `fold`. Give every post one, or none.")
    folds = np.array(given) if given else _stratified_folds(posts, labels, protocol.seed)
    _require("fold", protocol.folds, np.unique(folds).tolist(), topic)
    for fold in protocol.folds or np.unique(folds).tolist():
        yield fold, folds != fold, folds == fold


def _stratified_folds(posts: Sequence[Example], labels: NDArray[np.int64], seed: int) -> NDArray[np.int64]:
    """Ten, or as many as the rarest class has different posts.

    Posts that differ only in links, handles and a repost's mark share a fold: the methods read them alike.
    """
    copies = np.array([zlib.crc32(plain(_TRIMMINGS.sub(" ", post.text))) for post in posts])
    count = min(FOLDS, *(len(set(copies[labels == label])) for label in set(labels)))
    if count < 2:
        raise _too_few(posts[0].topic, "has a class with one post, copies and reposts aside")
    folds = np.zeros(len(labels), dtype=np.int64)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    for fold, (_, test) in enumerate(splitter.split(labels, labels, copies)):
        folds[test] = fold
    return folds


def _too_few(topic: str, fault: str) -> UserError:
    if topic == ALL_TOPICS:
        return UserError(f"The file {fault}. Label more posts of each class.")
    return UserError(f"Topic {topic!r} {fault}. Label more, or choose the other topics with --topic.")


def _require(kind: str, wanted: Sequence[object], present: Sequence[object], topic: str) -> None:
    place = "The file" if topic == ALL_TOPICS else f"Topic {topic!r}"
    for name in wanted:
        if name not in present:
            found = ", ".join(map(repr, present))
            remedy = f"Give --{kind} one of: {found}" if found else f"It has no `{kind}` column"
            raise UserError(f"{place} has no post of the {kind} {name!r}. {remedy}.")
