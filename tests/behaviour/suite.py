"""The behaviour suite, after CheckList (Ribeiro et al., ACL 2020): reads posts/ and scores it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from monitor import Detector
from monitor.detection.result import Result
from tests.behaviour.changes import CHANGES

# The kinds of post in each language.
SUITES = {
    path.stem: yaml.safe_load(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).with_name("posts").glob("*.yaml"))
}
PLAIN_KINDS = ("plain report", "advice and adverts")
OPENING_PARAGRAPHS = 4


class Case(NamedTuple):
    language: str
    kind: str
    task: str
    answer: str
    text: str

    @property
    def wording(self) -> str:
        """The part that decides the answer: all of a short post, and the last paragraph of a long one."""
        return self.text.rpartition("\n")[2]


class Outcome(NamedTuple):
    case: Case
    given: str
    read_as: str | None

    @property
    def passed(self) -> bool:
        return self.given == self.case.answer

    def __str__(self) -> str:
        case = self.case
        why = {case.language: "", None: " (no keyword)"}.get(self.read_as, f" (read as {self.read_as})")
        return f"{case.kind}, {case.task}: expected {case.answer}, got {self.given}{why}: {case.wording}"


def load_cases(language: str) -> list[Case]:
    """The same cases on every call: all that is drawn by chance is seeded."""
    return [
        case
        for kind, entry in SUITES[language].items()
        for case in (_changed if "change" in entry else _written)(language, kind, entry)
    ]


def run(detector: Detector, cases: Sequence[Case]) -> list[Outcome]:
    """What the detector answers to each case, in their order. It is told no post's language."""
    results: dict[Case, Result] = {}
    for task in {case.task for case in cases}:
        own = [case for case in cases if case.task == task]
        results.update(zip(own, detector.classify([case.text for case in own], task), strict=True))
    return [Outcome(case, _answer(results[case], case.answer), results[case].language) for case in cases]


def pass_rates(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Of each kind, and of them "all"."""
    passes: dict[str, list[bool]] = {}
    for outcome in outcomes:
        passes.setdefault(outcome.case.kind, []).append(outcome.passed)
    passes["all"] = [outcome.passed for outcome in outcomes]
    return {kind: sum(passed) / len(passed) for kind, passed in passes.items()}


def _answer(result: Result, expected: str) -> str:
    """The result in the words of the posts' files, on the point that the expected answer is about."""
    if result.error:
        return result.error
    if not result.positive:
        return "quiet"
    if expected in ("self", "other"):
        return str(result.about)
    if expected in ("serious", "mild"):
        return {True: "serious", False: "mild", None: "None"}[result.serious]
    if expected.startswith("names "):
        return "names " + ", ".join(sorted({each.term for each in result.evidence if each.term}))
    return "alert"


def _written(language: str, kind: str, entry: dict[str, Any]) -> Iterator[Case]:
    paragraphs = entry.get("paragraphs")
    for task, answers in entry.get("posts", {}).items():
        for answer, lines in answers.items():
            for line in lines.splitlines():
                opening = Random(line).sample(paragraphs, OPENING_PARAGRAPHS) if paragraphs else []
                yield Case(language, kind, task, answer, "\n\n".join([*opening, line]))


def _changed(language: str, kind: str, entry: dict[str, Any]) -> list[Case]:
    change, random = CHANGES[entry["change"]], Random(kind)
    changed = [
        case._replace(kind=kind, text=text)
        for plain in PLAIN_KINDS
        for case in _written(language, plain, SUITES[language][plain])
        if (text := change(case.text, entry.get("words", ()), random)) != case.text
    ]
    return random.sample(changed, entry["count"])
