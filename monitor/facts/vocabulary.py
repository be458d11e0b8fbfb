"""A user's own terms for reactions, such as MedDRA's, which we may not ship."""

from difflib import get_close_matches
from pathlib import Path

from monitor.errors import UserError
from monitor.facts.terms import all_terms
from monitor.posts.columns import Columns
from monitor.posts.formats import read_records
from monitor.posts.nesting import bare
from monitor.posts.post import Unreadable

_COLUMNS = "It needs a header row, our term in the column `term`, and yours in the column `own term`"


def read_vocabulary(path: Path | None) -> dict[str, str]:
    """The user's term for each of ours that the table gives one. Raises UserError, naming the row."""
    if not path:
        return {}
    ours, own = {bare(term): term for term in all_terms()}, dict[str, str]()
    for position, term, theirs in _rows(path):
        if not theirs:
            continue
        if bare(term) not in ours:
            near = get_close_matches(term.lower(), all_terms(), 1)
            hint = f"Did you mean {near[0]!r}?" if near else "`monitor extract --terms` lists them."
            raise UserError(f"{path}, {position}: {term!r} is none of our terms. {hint}")
        if own.setdefault(ours[bare(term)], theirs) != theirs:
            raise UserError(f"{path}, {position}: {term!r} is mapped to two terms. Keep one.")
    return own


def _rows(path: Path) -> list[tuple[str, str, str]]:
    if not path.is_file():
        raise UserError(f"facts.reaction_terms: there is no file {path}.")
    try:
        records = list(read_records(path, Columns(text="term")))
    except UserError as error:
        # The options that the reader suggests apply to posts, and would not help with this table.
        if "--encoding" in str(error):
            raise UserError(
                f"Cannot read {path}: it is not UTF-8. Save it as “CSV UTF-8” or .xlsx."
            ) from None
        if "--text-column" in str(error):
            raise UserError(f"Cannot read {path}. {_COLUMNS}.") from None
        raise
    rows = []
    for record in records:
        if isinstance(record, Unreadable):
            raise UserError(f"{path}, {record.position}: {record.detail}.")
        cells = {bare(name): str(value or "").strip() for name, value in record.fields.items()}
        if not cells.keys() >= {"term", "ownterm"}:
            raise UserError(f"Cannot read {path}. {_COLUMNS}.")
        rows.append((record.position, cells["term"], cells["ownterm"]))
    return rows
