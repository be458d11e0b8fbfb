import pytest

from monitor.detection import sorting
from monitor.detection.sorting import Sorter
from monitor.detection.task import load_task


@pytest.fixture(scope="module")
def sorter(tmp_path_factory):
    """For `phm` in English and Spanish, and a task that looks for poison in German alone."""
    path = tmp_path_factory.mktemp("tasks") / "poison.yaml"
    path.write_text("concepts: {thing: [Gift]}\nlanguages: [de]")
    return Sorter([load_task("phm", ["en", "es"]), load_task(path)])


@pytest.mark.parametrize(
    ("text", "hint", "language", "terms"),
    [
        ("my mom has had the flu all week", "es", "en", ["flu"]),
        ("mi madre lleva toda la semana con gripe", "en", "es", ["flu"]),
        ("Der Hund hat im Park Gift gefressen", None, "de", ["Gift"]),
        ("thank you for the lovely gift", "de", "en", []),
        ("Ik heb al drie dagen covid en voel me vreselijk", None, "nl", []),
        ("Meine Mutter hat seit einer Woche Covid", None, "de", []),
    ],
)
def test_only_the_words_of_a_posts_own_language_and_of_its_tasks_count(sorter, text, hint, language, terms):
    assert sorter.sort(text, hint) == language
    assert [each.term for each in sorter.keywords(text, hint)] == terms


def test_no_language_is_looked_for_in_a_post_without_a_keyword(sorter, monkeypatch):
    assert sorter.language("hoy hace un día precioso en la playa") == "es"
    monkeypatch.delattr(sorting, "identify")
    assert sorter.sort("hoy hace un día precioso en la playa") is None


def test_a_post_that_was_read_as_english_for_a_task_files_words_is_so_read_again(tmp_path):
    """Alerts, labels and exams give the language that was found as the tag."""
    (tmp_path / "own.yaml").write_text("concepts: {disease: [gripe]}")
    sorter, text = Sorter([load_task(tmp_path / "own.yaml")]), "mi hijo tiene gripe y no puede dormir"
    assert [sorter.language(text, hint) for hint in (None, "en", "es")] == ["en", "en", "es"]
