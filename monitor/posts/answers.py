"""The class that a row's label stands for, as people and labelling tools write it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from monitor.errors import UserError
from monitor.posts import local_words
from monitor.posts.cells import unguard_cell
from monitor.posts.columns import Row
from monitor.posts.nesting import unpacked

YES = ("1", "yes", "y", "true", "positive", "pos", "accept", *local_words.YES)
NO = ("0", "no", "n", "false", "negative", "neg", "reject", *local_words.NO)
# Where tools keep the answer inside an object.
_HOLDERS = ("result", "value", "choices", "taxonomy", "label", "name")
_MAX_DEPTH = 10

Meanings = Mapping[str, str | None]


class Undecided(Exception):
    """The row names no class, and is no mistake. The message completes "Rows … are left out"."""

    def __init__(self, why: str = "without a text or a label") -> None:
        super().__init__(why)


def meanings(classes: Sequence[str], pairs: Sequence[str] = ()) -> Meanings:
    """The class of each spelling. `pairs` are the user's VALUE=CLASS, where no class leaves a value out."""
    if len(classes) == 2:
        short = dict.fromkeys(YES, classes[0]) | dict.fromkeys(NO, classes[1])
    else:
        short = {str(number): name for number, name in enumerate(classes, 1)}
    usual: dict[str, str | None] = {"ignore": None, **short, **{spelling(name): name for name in classes}}
    own: dict[str, str | None] = {}
    for pair in (
        pair for listed in pairs for pair in (listed.split(",") if listed.count("=") > 1 else [listed])
    ):
        value, sign, meant = map(spelling, pair.rpartition("="))
        if not (value and sign) or (meant and meant not in usual):
            raise UserError(
                f"Cannot use --label-map {pair!r}. Give VALUE=CLASS, with {' or '.join(classes)}."
            )
        own[value] = usual.get(meant)
    return usual | own


def spelling(value: object) -> str:
    text = re.sub(r"[.,]0*$", "", str(value).strip().casefold())
    return re.sub(r"(?<=\w)[\s-]+", "_", text)


def class_named(value: object, classes: Sequence[str], known: Meanings) -> str:
    """Raises ValueError if the value stands for no class."""
    if not (name := known.get(spelling(value))):
        short = "1/0, yes/no, true/false" if len(classes) == 2 else f"1 to {len(classes)}"
        raise ValueError(f"unknown label {str(value)[:30]!r}; use {short} or {', '.join(classes)}")
    return name


def has_answer(row: Row) -> bool:
    return not row.layout.names.keys().isdisjoint(("label", "annotations", "accepted"))


def class_in(row: Row, classes: Sequence[str], known: Meanings) -> str:
    """The class that most of the row's answers give. Raises Undecided, or ValueError for an unknown label."""
    kept = (name for name in _names(_answers(row)) if known.get(spelling(name), True))
    try:
        votes = Counter(class_named(name, classes, known) for name in kept)
    except ValueError as error:
        raise ValueError(f"{error}, or say what it means with --label-map VALUE=CLASS") from None
    if not votes:
        raise Undecided
    [(label, most)] = votes.most_common(1)
    if most <= votes.total() / 2:
        raise Undecided("with several labels and no majority")
    # Prodigy shows a label, and stores whether it was right.
    shown = row.layout.names.get("answer") != row.layout.names.get("label")
    verdict = spelling(row.values.get("answer")) if shown else None
    if verdict == "ignore":
        raise Undecided("whose answer is `ignore`")
    if verdict == "reject" and (len(classes) > 2 or "accepted" in row.values):
        raise Undecided("whose answer is `reject`, where that leaves no one class,")
    return classes[1 - classes.index(label)] if verdict == "reject" else label


def _answers(row: Row) -> object:
    """What was answered in a tool outranks a `label` that came with the post."""
    answered = [
        each for role in ("annotations", "accepted") if isinstance(each := row.values.get(role), list)
    ]
    return answered[0] if answered else row.values.get("label")


def _names(value: object, depth: int = _MAX_DEPTH) -> Iterator[object]:
    """The labels in a value, a list or a tool's object, but not those of spans or of withdrawn answers."""
    value = unpacked(value)
    if isinstance(value, dict):
        withdrawn = value.get("was_cancelled") or value.get("status") in ("discarded", "draft")
        value = [] if withdrawn or "start" in value else [value[key] for key in _HOLDERS if key in value][:1]
    if isinstance(value, list) and depth:
        for each in value:
            yield from _names(each, depth - 1)
    elif value not in (None, ""):
        yield unguard_cell(value) if isinstance(value, str) else value
