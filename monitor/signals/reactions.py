"""The table of drugs and their reactions."""

from collections.abc import Sequence
from functools import cache

from monitor.concepts.keywords import KeywordFinder
from monitor.concepts.lexicon import load_lexicon
from monitor.language_folders import shipped_languages
from monitor.settings.signals import SignalSettings
from monitor.signals.pairs import read_pairs, standing_out
from monitor.signals.reading import Query
from monitor.signals.statistics.disproportion import reporting_ratio
from monitor.signals.view import SMALLEST_SHOWN, Json, View, rounded

CAUTION = (
    "A pair that stands out is a lead, not proof. It shows that people post about this reaction with this "
    "medicine more than with others, and not that the medicine caused it or how often it occurs."
)
_HIDDEN = dict.fromkeys(["reports", "authors", "expected", "prr", "low", "high"]) | {"hidden": True}


class Reactions(View):
    def table(self, task: str | None = None, products: Sequence[str] | None = None, limit: int = 200) -> Json:
        """Pairs that stand out first, then those with most authors.

        `products`, by default the watchlist, narrows the table to them and to combinations that hold them.
        The figures still compare with all drugs.
        """
        tasks = self._query(
            "SELECT DISTINCT task FROM signal_pairs WHERE task = ifnull(?, task)", [task or None]
        )
        rows = [
            row for (name,) in tasks for row in pair_rows(self._query, name, self._settings, self._mailed)
        ]
        counted = {row["drug"].casefold(): row["drug"] for row in rows}
        names = self._settings.watchlist if products is None else products
        meant = {
            name: [counted[name.casefold()]] if name.casefold() in counted else _drugs(name) for name in names
        }
        watched = list(dict.fromkeys(drug for drugs in meant.values() for drug in drugs))
        if names:
            wanted = {
                drug for drug in counted.values() if any(_parts(each) <= _parts(drug) for each in watched)
            }
            rows = [row for row in rows if row["drug"] in wanted]
        rows.sort(
            key=lambda row: (not row["stands_out"], -(row["authors"] or 0), row["drug"], row["reaction"])
        )
        unknown = [name for name, drugs in meant.items() if not drugs]
        return {
            "pairs": rows[:limit],
            "total": len(rows),
            "watchlist": watched,
            "unknown": unknown,
            "caution": CAUTION,
        }


def pair_rows(query: Query, task: str, settings: SignalSettings, mailed: bool) -> list[Json]:
    """A hidden pair has no figures at all, as its count could be worked out from them."""
    pairs, margins = read_pairs(query, task)
    ratio = reporting_ratio(margins)
    figures = zip(
        *(each.tolist() for each in (ratio.expected, ratio.prr, ratio.low, ratio.high)), strict=True
    )
    return [
        {"task": task, "drug": pair.drug, "reaction": pair.reaction, "stands_out": stands_out}
        | (
            _HIDDEN
            if (mailed or pair.private) and pair.authors < SMALLEST_SHOWN
            else dict(zip(_HIDDEN, [pair.reports, pair.authors, *map(rounded, own)], strict=False))
        )
        for pair, stands_out, own in zip(pairs, standing_out(margins, settings), figures, strict=True)
    ]


def _drugs(name: str) -> list[str]:
    """By the first language that knows the name, so no other list is loaded for an English one."""
    found = next(filter(None, (_finder(language).find(name) for language in shipped_languages())), [])
    return [mention.term for mention in found if mention.term]


@cache
def _finder(language: str) -> KeywordFinder:
    return KeywordFinder({"drug": load_lexicon("drugs", language)}, language)


def _parts(drug: str) -> set[str]:
    """A combination's term is "a with b and c"."""
    return set(drug.replace(" and ", " with ").split(" with "))
