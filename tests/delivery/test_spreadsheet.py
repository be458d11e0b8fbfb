import csv

import pytest

from monitor.delivery.spreadsheet import Spreadsheet
from monitor.errors import UserError
from tests.delivery.samples import alert, event


def written(path, *alerts):
    sheet = Spreadsheet(path)
    for each in alerts:
        sheet.send(event(each))
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@ann has flu", " =1", "\t=1", "\x1b=1"])
def test_a_cell_that_looks_like_a_formula_stays_text(tmp_path, text):
    (row,) = written(tmp_path / "a.csv", alert(text, text, term=text))
    assert [row[name][0] for name in ("text", "post_id", "terms")] == ["'"] * 3


def test_quotes_and_line_breaks_survive_and_escapes_do_not(tmp_path):
    (row,) = written(tmp_path / "a.csv", alert(1, 'flu, "bad"\r\n🤒\x1b[2J'))
    assert (row["text"], row["person"], row["score"]) == ('flu, "bad"\n🤒 [2J', "(author)", "0.9")


def test_a_second_run_adds_rows_and_no_second_header(tmp_path):
    written(tmp_path / "a.csv", alert(1))
    assert [row["post_id"] for row in written(tmp_path / "a.csv", alert(2))] == ["1", "2"]


def test_an_unwritable_file_is_named(tmp_path):
    with pytest.raises(UserError, match="missing"):
        Spreadsheet(tmp_path / "missing" / "a.csv")
