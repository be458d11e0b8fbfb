"""Keeping a user's text from running as a formula when a spreadsheet opens our CSV."""

import re

# Text that already begins with apostrophes gets one more, so that taking one off always restores it.
# Spreadsheets in East Asian locales also start a formula at the full-width signs.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def guard_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_cell(cell: str) -> str:
    """The inverse of `guard_cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
