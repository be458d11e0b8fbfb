import json
import re
import unicodedata

import pytest

from monitor import Detector
from monitor.detection.reading import Reader
from monitor.detection.task import DATA, load_task
from tests.behaviour.suite import KINDS, load_cases, pass_rates, run

CASES = load_cases()


def normalised(text):
    """The words alone, with a space at each end so that only whole words match."""
    plain = re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(re.findall('[a-z0-9]+', plain))} "


def test_no_wording_stands_in_a_shipped_example():
    rows = [
        row
        for path in (DATA / "languages" / "en" / "examples").glob("*.jsonl")
        for row in path.read_bytes().splitlines()
    ]
    examples = "\n".join(normalised(json.loads(row)["text"]) for row in rows)
    trained_on = [case.wording for case in CASES if normalised(case.wording) in examples]
    assert rows
    assert trained_on == []


@pytest.mark.parametrize("task", sorted({case.task for case in CASES}))
def test_every_post_holds_the_keywords_that_its_answer_needs(task):
    """Otherwise the word lists would decide the answer, and not the model."""
    reader = Reader([load_task(task)], {})
    for case in (case for case in CASES if case.task == task):
        terms = {mention.term for mention in reader.keywords(case.wording)}
        assert terms, case
        if case.answer.startswith("names "):
            assert len(terms) > 1, case
            assert terms >= set(case.answer.removeprefix("names ").split(", ")), case


@pytest.mark.encoder
def test_the_starters_reach_the_floor_of_every_kind(tmp_path):
    outcomes = run(Detector.load(state=tmp_path), CASES)
    below = {kind: rate for kind, rate in pass_rates(outcomes).items() if rate < KINDS[kind]["floor"]}
    assert not below, "\n".join(str(each) for each in outcomes if each.case.kind in below and not each.passed)
