import io
import zipfile
from datetime import UTC, datetime

import pytest
import xlsxwriter

from monitor.errors import UserError
from monitor.posts.files import read_messages

SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"


def workbook(part="", before="", inserted="", compression=zipfile.ZIP_DEFLATED):
    """A workbook of one post, with `inserted` put into one of its parts."""
    plain, changed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "date"])
        sheet.write(1, 0, "flu")
        sheet.write(1, 1, 46027.5, book.add_format({"num_format": "yyyy-mm-dd hh:mm"}))
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Sheet1!$B$2:$B$2"})
        book.add_chartsheet().set_chart(chart)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", compression) as target:
        for name in source.namelist():
            xml = source.read(name).decode()
            assert name != part or before in xml
            target.writestr(name, xml.replace(before, inserted + before, 1) if name == part else xml)
    return changed.getvalue()


@pytest.fixture
def texts(saved):
    return lambda *change: [post.text for post in read_messages(saved("a.xlsx", workbook(*change)))]


def test_a_cell_styled_as_a_date_is_one(saved):
    (post,) = read_messages(saved("a.xlsx", workbook()))
    assert post.created_at == datetime(2026, 1, 5, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("part", "before", "piece", "times", "cause"),
    [
        (STYLES, "</cellXfs>", "<xf/>", 4_000_000, "times its size"),
        (STYLES, "</cellXfs>", "<xf/>", 600_000, "styles.xml. is too large"),
        ("xl/workbook.xml", "</workbook>", "<a/>", 600_000, "workbook.xml. is too large"),
        ("[Content_Types].xml", "</Types>", "<a/>", 600_000, "Types..xml. is too large"),
        (STRINGS, "</t>", "a", 5_000_000, "a row or a text"),
        (SHEET, "</row>", "<c/>", 20_000, "columns"),
        (SHEET, "</row>", f"<c{' ' * 999}/>", 5_000, "a row or a text"),
        (SHEET, "<row ", "<a>", 100, "nested too deeply"),
        (SHEET, "<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]>', 1, "DOCTYPE"),
        (STYLES, "<styleSheet", '<!DOCTYPE a [<!ENTITY b "c">]>', 1, "DOCTYPE"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(texts, part, before, piece, times, cause):
    with pytest.raises(UserError, match=f"{cause}.*CSV"):
        texts(part, before, piece * times)


def test_a_packing_that_no_spreadsheet_uses_is_refused(texts):
    with pytest.raises(UserError, match=r"not a whole \.xlsx"):
        texts("", "", "", zipfile.ZIP_BZIP2)


@pytest.mark.parametrize(
    ("part", "before"),
    [
        (SHEET, "<pageMargins"),
        ("docProps/core.xml", "<dc:creator"),
        ("xl/charts/chart1.xml", "<c:chart>"),
        ("xl/chartsheets/sheet1.xml", "<drawing"),
    ],
)
def test_what_holds_no_cell_is_not_read(texts, part, before):
    assert texts(part, before, "<broken") == ["flu"]


def test_the_gap_before_a_far_row_costs_nothing(texts):
    row = '<row r="4000000000"><c t="inlineStr"><is><t>far</t></is></c></row>'
    assert texts(SHEET, "</sheetData>", row) == ["flu", "far"]


def test_an_emoji_written_as_escapes_is_whole_and_half_of_one_costs_no_post(texts):
    assert texts(STRINGS, "</t></si></sst>", " _xD83D__xDE37_ _xD83D_") == ["flu 😷 \ufffd"]
