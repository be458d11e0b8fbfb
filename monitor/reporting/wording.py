"""A report's figures and times in words, and the few sentences that sum it up. None of them quotes a post."""

from collections.abc import Iterator
from datetime import date, datetime, tzinfo

from monitor.concepts.lexicon import word_classes
from monitor.reporting.digest import COUNTED, Digest
from monitor.reporting.rises import Rise
from monitor.signals.history import MINUTES
from monitor.signals.view import SMALLEST_SHOWN, Json

_RISES_TOLD = 4


def number(value: float | None) -> str:
    """None is a count that is hidden. A fraction is shown only where it matters."""
    if value is None:
        return f"under {SMALLEST_SHOWN}"
    return f"{value:,.0f}" if value >= 10 else f"{round(value, 1):g}"


def counted(value: float | None, noun: str) -> str:
    return f"{number(value)} {noun}{'' if value == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def short_date(moment: float, zone: tzinfo) -> str:
    local = datetime.fromtimestamp(moment, zone)
    return f"{local.day} {local:%b}"


def clock(moment: float, zone: tzinfo) -> str:
    return f"{datetime.fromtimestamp(moment, zone):%H:%M}"


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    parts = [counted(hours, "hour")] * bool(hours) + [counted(minutes, "minute")] * bool(minutes or not hours)
    return " ".join(parts)


def where(name: str, place_name: str | None) -> str:
    name += " symptoms" * (name in word_classes("syndromes"))
    return f"{capital(name)} in {place_name}" if place_name else capital(name)


def figures(rise: Rise) -> tuple[str, str]:
    """How many reports, and the rest of the sentence."""
    count, days = rise.total or rise.reports, rise.minutes // MINUTES
    if rise.kind == "burst":
        when = f", {number(rise.reports)} of them within {duration(rise.minutes * 60)}"
    else:
        when = f" in {days} days" if days > 1 else " in a day"
    usual = "where hardly any were expected"
    if rise.ratio:
        usual = f"{number(rise.ratio)} times the {number(rise.expected)} expected"
    among = f". Also up: {', '.join(sorted(rise.symptoms))}" if rise.symptoms else ""
    return number(count), f"{'report' if count == 1 else 'reports'}{when}, {usual}{among}"


def outage(gap: Json, digest: Digest) -> str:
    zone = digest.day.zone
    end = "24:00" if gap["end"] == digest.day.end else clock(gap["end"], zone)
    return f"{clock(gap['start'], zone)} to {end}"


def subject(digest: Digest) -> str:
    """What a reader needs in order to decide whether to open it now."""
    terms = list(dict.fromkeys(rise.term for rise in digest.rises))
    news = [f"{', '.join(terms[:3])}{' and more' * (len(terms) > 3)} up"] * bool(terms)
    if new := sum(pair["new"] for pair in digest.pairs):
        news.append(f"{counted(new, 'drug reaction')} standing out")
    news += [f"{_serious(digest)} open"] * bool(digest.serious)
    news += [f"no data for {duration(_seconds_lost(digest))}"] * bool(digest.outages and digest.dated)
    quiet = "nothing unusual" if digest.dated and digest.has_history else "too little data to tell"
    day = digest.day.date
    return f"{digest.scope.title}, {day.day} {day:%b %Y}: {'; '.join(news) or quiet}"


def headlines(digest: Digest) -> Iterator[tuple[str, str]]:
    """Each is a lead, which may be empty, and the rest."""
    tolls = {
        where(each["term"], each.get("place_name")): f"Posts speak of {', '.join(told)}."
        for each in digest.disasters
        if (told := [toll["text"] for toll in each["toll"]])
    }
    for rise in digest.rises[:_RISES_TOLD]:
        lead, still = where(rise.term, rise.place_name), "still high, with " * (rise.kind == "lasting")
        yield f"{lead}:", f"{still}{' '.join(figures(rise))}. {tolls.pop(lead, '')}".rstrip()
    if more := len(digest.rises[_RISES_TOLD:]):
        yield "", f"The report also lists {counted(more, 'other rise')}."
    if not digest.rises:
        yield "", no_rise(digest)
    yield from ((f"{lead}:", toll) for lead, toll in tolls.items())
    if new := [f"{pair['reaction']} with {pair['drug']}" for pair in digest.pairs if pair["new"]]:
        yield "Reactions that now stand out:", f"{', '.join(new)}. Each is a lead, not proof."
    if digest.serious:
        yield capital(_serious(digest)), f"{'are' if len(digest.serious) > 1 else 'is'} still open."
    else:
        yield "", "No serious report is open."
    if digest.outages and digest.dated:
        yield "", f"No posts came for {duration(_seconds_lost(digest))}, so the counts may be too low."


def no_rise(digest: Digest) -> str:
    """Silence is good news only if there was something to hear."""
    if not digest.dated:
        return "No post with a date has been counted, so there are no trends."
    if _seconds_lost(digest) >= digest.day.end - digest.day.start:
        return "There is no data for this day."
    if not digest.has_history:
        return "There are too few earlier days to tell whether anything rose."
    return "Nothing rose beyond its usual range."


def _serious(digest: Digest) -> str:
    return "at least " * (len(digest.serious) >= COUNTED) + counted(len(digest.serious), "serious report")


def _seconds_lost(digest: Digest) -> float:
    return float(sum(gap["end"] - gap["start"] for gap in digest.outages))
