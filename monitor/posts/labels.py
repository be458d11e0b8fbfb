"""Labelled posts, from and to a user's file."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import structlog

from monitor.errors import UserError
from monitor.posts.answers import Undecided, class_in, has_answer, meanings, spelling
from monitor.posts.cells import guard_cell, unguard_cell
from monitor.posts.columns import Columns, Row, missing_column
from monitor.posts.fields import Fields, optional
from monitor.posts.files import read_entries
from monitor.posts.formats import name_of
from monitor.posts.plain import DERIVED, derived_id
from monitor.posts.post import Post, Unreadable
from monitor.posts.roles import OF_LABELS

SEPARATORS = {".csv": ",", ".tsv": "\t"}
WRITTEN = ("id", "text", "created_at", "author", "lang", "source", "url", "repost", "edit", *OF_LABELS)
SHOWN = 10


@dataclass(frozen=True, slots=True)
class Label:
    """A post and its class. `person` is the span of the affected person, where the user marked one."""

    post: Post
    label: str
    person: tuple[int, int] | None = None
    topic: str | None = None
    fold: int | None = None
    split: str | None = None


def read_labels(
    path: Path, classes: Sequence[str], columns: Columns = Columns(), *, require_two_classes: bool = True
) -> list[Label]:
    """The file's labels, one a post, in order. `classes` are the task's names, the negative one last.

    Rows without a text or a label are left out with a warning. Raises UserError, naming the rows, for one
    that cannot be read, an unknown label, conflicting labels for one id, no label at all, or a single class.
    """
    spellings, name = meanings(classes, columns.label_map or ()), name_of(path)
    guarded = path.name.lower().removesuffix(".gz").endswith(tuple(SEPARATORS))
    rows: list[tuple[str, Label]] = []
    problems: dict[str, list[str]] = defaultdict(list)
    left_out: dict[str, list[str]] = defaultdict(list)
    has_column = False
    for message, fields, position in read_entries(path, columns):
        row = Row(fields, columns)
        has_column = has_column or has_answer(row)
        if isinstance(message, Unreadable) and message.reason != "empty":
            problems[message.detail].append(position)
            continue
        try:
            if not isinstance(message, Post):
                raise Undecided
            rows.append(
                (position, make_label(message, class_in(row, classes, spellings), row.values, guarded))
            )
        except Undecided as why:
            left_out[str(why)].append(position)
        except ValueError as error:
            problems[str(error)].append(position)
    if left_out and not has_column:
        raise UserError(f"{name} has no labels: {missing_column('label', columns)}.")
    rows = _one_for_each_post(rows, problems)
    if problems:
        found = [f"{_some(positions)}: {problem}" for problem, positions in problems.items()]
        raise UserError(f"Cannot use the labels in {name}.\n  " + _some(found, "\n  "))
    for reason, positions in left_out.items():
        structlog.get_logger().warning(f"Rows {reason} are left out.", rows=_some(positions))
    if not rows:
        raise UserError(f"{name} holds no labelled post. Each row needs a text and a label.")
    if require_two_classes and len({label.label for _, label in rows}) == 1:
        only = rows[0][1].label
        raise UserError(
            f"{name} has a single class: every label is {only} ({_some([row for row, _ in rows])}). "
            f"Add examples of {' or '.join(other for other in classes if other != only)}."
        )
    return [label for _, label in rows]


def write_labels(path: Path, labels: Iterable[Label]) -> None:
    """Write CSV or TSV if the suffix says so, else JSON Lines. `read_labels` reads back the same labels.

    A cell that a spreadsheet would run as a formula stays text. Raises UserError if it cannot write.
    """
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".gz"):
        raise UserError(f"Cannot write labels as {suffix}. Name a .jsonl, .csv or .tsv file.")
    rows = [_row(label) for label in labels]
    try:
        if suffix not in SEPARATORS:
            path.write_bytes(msgspec.json.Encoder().encode_lines(rows))
            return
        used = {"id", "text", "label"}.union(*rows)
        names = [name for name in WRITTEN if name in used]
        # Without the byte-order mark Excel misreads UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, names, delimiter=SEPARATORS[suffix], quoting=csv.QUOTE_ALL)
            writer.writeheader()
            writer.writerows({name: guard_cell(str(value)) for name, value in row.items()} for row in rows)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def _row(label: Label) -> Fields:
    person = list(label.person) if label.person else None
    own = {
        "label": label.label,
        "person": person,
        "topic": label.topic,
        "fold": label.fold,
        "split": label.split,
    }
    return label.post.to_dict() | {name: value for name, value in own.items() if value is not None}


def make_label(post: Post, label: str, values: Fields, guarded: bool = False) -> Label:
    """`values` may hold a person, topic, fold and split. Raises ValueError with what is wrong."""
    if guarded:
        values = {
            role: unguard_cell(value) if isinstance(value, str) else value for role, value in values.items()
        }
        author = post.author and unguard_cell(post.author)
        post = replace(post, id=unguard_cell(post.id), text=unguard_cell(post.text), author=author)
    fold = None if values.get("fold") in (None, "") else spelling(values["fold"])
    if fold is not None and not re.fullmatch(r"-?\d{1,9}", fold):
        raise ValueError("the fold is not a whole number")
    person, topic, split = _person(values.get("person"), post.text), values.get("topic"), values.get("split")
    number = None if fold is None else int(fold)
    return Label(post.unplaced(), label, person, optional(topic), number, optional(split))


def _person(mark: object, text: str) -> tuple[int, int] | None:
    words = "" if mark is None or mark == [] else str(mark).strip()
    if not words:
        return None
    if span := re.fullmatch(r"[\[(]\s*(\d{1,9})\s*,\s*(\d{1,9})\s*[\])]", words):
        if int(span[1]) <= int(span[2]) <= len(text):
            return int(span[1]), int(span[2])
        raise ValueError("the person's [start, end] lies outside the text")
    straight, pattern = (
        text.replace("’", "'"),
        rf"(?<!\w){re.escape(words[: len(text) + 1])}(?!\w)".replace("’", "'"),
    )
    if match := re.search(pattern, straight) or re.search(pattern, straight, re.IGNORECASE):
        return match.span()
    raise ValueError("the person is not in the text; give words from the text, or [start, end]")


def _one_for_each_post(
    rows: list[tuple[str, Label]], problems: dict[str, list[str]]
) -> list[tuple[str, Label]]:
    """Drop repeated rows, and add conflicts to `problems`.

    Without ids, one text with two labels may be two posts or one mistake, so it is left out with a warning.
    """
    groups: dict[tuple[bool, str | None, str], list[tuple[str, Label]]] = defaultdict(list)
    for position, label in rows:
        derived = label.post.id.startswith(DERIVED)
        groups[derived, label.post.source, label.post.text if derived else label.post.id].append(
            (position, label)
        )
    left_out: set[int] = set()
    renamed: dict[int, Label] = {}
    unclear, shared = [], []
    for (derived, _, _), group in groups.items():
        positions = [position for position, _ in group]
        if len(names := {label.label for _, label in group}) > 1:
            if derived:
                unclear.append(" and ".join(positions))
                left_out.update(id(label) for _, label in group)
            else:
                problem = f"conflicting labels ({', '.join(sorted(names))}) for post {group[0][1].post.id!r}"
                problems[f"{problem}; keep one"] += positions
        elif not derived:
            texts = {group[0][1].post.text}
            for position, label in group[1:]:
                if label.post.text in texts or label.post.repost or label.post.edit:
                    left_out.add(id(label))
                else:
                    texts.add(label.post.text)
                    shared.append(position)
                    post = replace(label.post, id=derived_id(label.post.text, label.post.id))
                    renamed[id(label)] = replace(label, post=post)
    log = structlog.get_logger()
    if unclear:
        log.warning(
            "Rows with the same text, no id and conflicting labels are left out.", rows=_some(unclear)
        )
    if shared:
        log.warning("Rows reuse an id for another text, so they get derived ids.", rows=_some(shared))
    return [(row, renamed.get(id(label), label)) for row, label in rows if id(label) not in left_out]


def _some(items: Sequence[str], separator: str = ", ") -> str:
    more = [f"and {len(items) - SHOWN:,} more"] if len(items) > SHOWN else []
    return separator.join([*items[:SHOWN], *more])
