import json
import re
import unicodedata

import pytest

from monitor import Detector
from monitor.detection.reading import Reader
from monitor.detection.sorting import Sorter
from monitor.detection.task import load_task
from monitor.language_folders import BASE_LANGUAGE, language_folder, shipped_languages
from monitor.settings import BUILT_IN_TASKS
from tests.behaviour.changes import unaccent
from tests.behaviour.suite import SUITES, load_cases, pass_rates, run

CASES = {language: load_cases(language) for language in SUITES}
FALSE_FRIEND = "false friend"


def normalised(text):
    """The words alone, with a space at each end so that only whole words match."""
    plain = unaccent(re.sub("['’]", "", unicodedata.normalize("NFKC", text).casefold()), (), None)
    return f" {' '.join(re.findall('[a-z0-9]+', plain))} "


def test_every_shipped_language_has_posts_for_every_task():
    tasks = {language: {case.task for case in cases} for language, cases in CASES.items()}
    assert tasks == {language: set(BUILT_IN_TASKS) for language in shipped_languages()}


@pytest.mark.parametrize("language", SUITES)
def test_no_wording_stands_in_a_shipped_example(language):
    paths = (language_folder(language) / "examples").glob("*.jsonl")
    rows = [row for path in paths for row in path.read_bytes().splitlines()]
    examples = "\n".join(normalised(json.loads(row)["text"]) for row in rows)
    trained_on = [case.wording for case in CASES[language] if normalised(case.wording) in examples]
    assert rows
    assert trained_on == []


@pytest.mark.parametrize("task", BUILT_IN_TASKS)
def test_every_english_post_holds_the_keywords_that_its_answer_needs(task):
    """So the model alone decides the answer. In other languages the word lists are on trial too."""
    reader = Reader([load_task(task)], {})
    for case in (case for case in CASES[BASE_LANGUAGE] if case.task == task and case.kind != FALSE_FRIEND):
        terms = {mention.term for mention in reader.keywords(case.wording)}
        assert terms, case
        if case.answer.startswith("names "):
            assert len(terms) > 1, case
            assert terms >= set(case.answer.removeprefix("names ").split(", ")), case


def test_every_false_friend_holds_a_keyword():
    """Otherwise it could not fail."""
    friends = [case for cases in CASES.values() for case in cases if case.kind == FALSE_FRIEND]
    sorters = {task: Sorter([load_task(task, list(SUITES))]) for task in {case.task for case in friends}}
    assert [case.text for case in friends if not sorters[case.task].has_keyword(case.text)] == []


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    return Detector.load(state=tmp_path_factory.mktemp("state"), languages=list(SUITES))


@pytest.mark.encoder
@pytest.mark.parametrize("language", SUITES)
def test_the_starters_reach_every_floor(detector, language):
    outcomes = run(detector, CASES[language])
    rates = pass_rates(outcomes)
    below = [kind for kind, entry in SUITES[language].items() if rates[kind] < entry["floor"]]
    failures = (each for each in outcomes if not each.passed and {each.case.kind, "all"} & set(below))
    assert not below, "\n".join(map(str, failures))
