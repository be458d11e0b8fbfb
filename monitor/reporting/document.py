"""A report as one HTML file that loads nothing and runs nothing, and as the short text of a mail."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from monitor.delivery.output import describe_facts, printable
from monitor.detection.alert import Alert, terms_of
from monitor.detection.titles import title_of
from monitor.facts.places import Place, full_name
from monitor.reporting import drawing, wording
from monitor.reporting.digest import MOST_SERIOUS, Digest
from monitor.signals.reactions import CAUTION
from monitor.store.alerts import language_of_alert

_LONGEST_QUOTE = 420
# These are in Latin letters whatever the language, and must not decide which way a post runs.
_HANDLES_AND_LINKS = re.compile(r"(^RT\b|\B@[\w.-]*\w|https?://[!-~]+)", re.ASCII)


@dataclass(frozen=True)
class Document:
    """`html` is the report. `summary` and `summary_html` have its headlines, and no post."""

    day: date
    subject: str
    html: str
    summary: str
    summary_html: str


def write(digest: Digest, page: str | None) -> Document:
    """With the address of the `page`, it links to what it shows."""

    def link(view: str, **filters: object) -> str | None:
        return page and f"{page}#{view}?{urlencode({k: v for k, v in filters.items() if v})}".rstrip("?")

    subject, headlines = printable(wording.subject(digest)), list(wording.headlines(digest))
    given = vars(digest) | {"digest": digest, "subject": subject, "headlines": headlines, "link": link}
    given |= {"zone": digest.day.zone, "map": drawing.map_of(digest)}
    html, mail = (_TEMPLATES.get_template(name).render(given) for name in ("report.html", "mail.html"))
    heading = " · ".join([digest.scope.title, wording.long_date(digest.day.date), *digest.scope.limits])
    lines = ["- " + printable(" ".join(headline).strip()) for headline in headlines]
    summary = "\n".join([heading, "", *lines, *(["", page] if page else [])])
    return Document(digest.day.date, subject, html, summary, mail)


def _quote(alert: Alert) -> list[str]:
    """Prose and handles or links, by turns. A long post is cut to the part around its evidence."""
    text = alert["post"]["text"]
    middle = next((each["start"] for each in alert["evidence"] if each.get("term")), 0)
    start = max(0, min(middle - _LONGEST_QUOTE // 2, len(text) - _LONGEST_QUOTE))
    end = start + _LONGEST_QUOTE
    return _HANDLES_AND_LINKS.split("…" * bool(start) + printable(text[start:end]) + "…" * (end < len(text)))


def _facts(alert: Alert, quotes: bool) -> list[str]:
    """Without the tolls, as the story has later ones. A fact that has no term would be a quote."""
    others = [
        fact for fact in alert.get("facts", ()) if fact["kind"] != "toll" and (quotes or "term" in fact)
    ]
    described = describe_facts({"evidence": alert["evidence"], "facts": others})
    return list(dict.fromkeys([*terms_of(alert)[:1], *described[:4]]))


def _posted_at(alert: Alert) -> float:
    return datetime.fromisoformat(alert["post"].get("created_at", alert["detected_at"])).timestamp()


def _is_web_address(url: object) -> bool:
    return isinstance(url, str) and url.startswith(("https://", "http://"))


_TEMPLATES = Environment(
    loader=PackageLoader("monitor.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "say": wording,
    "draw": drawing,
    "UTC": UTC,
    "CAUTION": CAUTION,
    "MOST_SERIOUS": MOST_SERIOUS,
}
_TEMPLATES.tests["web_address"] = _is_web_address
_TEMPLATES.filters |= {
    "quote": _quote,
    "language": language_of_alert,
    "facts": _facts,
    "posted_at": _posted_at,
    "printable": printable,
    "task_title": title_of,
    "place_name": lambda place: full_name(Place.from_json(place)),
    "seconds": lambda moment: datetime.fromisoformat(moment).timestamp(),
}
