from datetime import UTC, datetime

import pytest

from monitor.posts.dates import parse_date
from monitor.posts.messages import parse_message
from monitor.posts.post import Post

SPELLINGS = """2026-01-25T12:00:00Z|2026-01-25 17:30:00+0530|2026-01-25 12:00|2026/01/25 12:00:00 UTC
25/01/2026 12:00|1/25/2026 12:00 PM|25.01.2026 12:00|Sun Jan 25 12:00:00 +0000 2026|25 Jan 2026 14:00 GMT+2
January 25, 2026 7:00 AM EST|Sun, 25 Jan 2026 12:00:00 GMT|1769342400|1769342400000|46047.5|46047,5
domingo, 25 de enero de 2026 a las 12:00|25-ene-2026 12:00 p. m.|dimanche 25 janv. 2026 à 12h00
Sonntag, 25. Januar 2026 um 12:00 Uhr|25.01.2026 12:00 Uhr|25 de Janeiro de 2026 às 12:00"""


@pytest.mark.parametrize("value", [*SPELLINGS.replace("\n", "|").split("|"), 1769342400, 1769342400.0])
def test_usual_spellings_give_the_same_moment(value):
    assert parse_date(value) == datetime(2026, 1, 25, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "months",
    [
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "jan fev mar abr mai jun jul ago set out nov dez",
    ],
)
def test_months_may_be_named_in_any_shipped_language(months):
    assert [parse_date(f"3 {month} 2026").month for month in months.split()] == list(range(1, 13))


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/02/2026", "day first or month first"),
        ("March 2026", "lacks its day"),
        ("25 Jan 2026 12:00 IST", "time zone"),
        ("yesterday", "known spelling"),
        ("0001-01-01T00:00:00+05:00", "known spelling"),
        ("2h ago", "lacks its day"),
        ("mar., 6 ene. 2026", "known spelling"),
        ("17", "known spelling"),
    ],
)
def test_an_unclear_date_keeps_its_post_and_is_named_once(warnings, value, cause):
    raw = b'{"id": "1", "text": "flu", "created_at": "%s"}' % value.encode()
    assert parse_message(raw, "line 2") == parse_message(raw, "line 3") == [Post("1", "flu")]
    (warning,) = warnings
    assert cause in warning["event"]
    assert warning["first_at"] == "line 2"
