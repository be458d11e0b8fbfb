from dataclasses import replace

import pytest

from monitor.detection.reading import Reader
from monitor.detection.store import ModelStore
from monitor.detection.task import choose_tasks, find_task, load_task, load_tasks, running_tasks
from monitor.errors import UserError
from monitor.settings import load_settings
from tests.retraining.models import model


def task(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    return load_task(tmp_path / "mine.yaml")


def forms(loaded, concept="thing"):
    return {keyword.term: set(keyword.forms) - {keyword.term} for keyword in loaded.keywords[concept]}


@pytest.mark.parametrize(
    "spelling",
    [
        "[kettle, {toaster: [toastr]}]",
        "{kettle: [], toaster: toastr}",
        "{keywords: {kettle: , toaster: [toastr]}}",
        "\n    - kettle\n    - toaster: [toastr]",
    ],
)
def test_keywords_may_be_written_as_a_list_or_a_mapping(tmp_path, spelling):
    loaded = task(tmp_path, f"concepts:\n  person: people\n  thing: {spelling}")
    assert (loaded.name, loaded.views) == ("mine", ("person", "thing", "post"))
    assert forms(loaded) == {"kettle": set(), "toaster": {"toastr"}}


def test_words_that_yaml_would_read_as_other_types_stay_words(tmp_path):
    loaded = task(tmp_path, "classes: [yes, no]\nconcepts: {thing: [no, 1918, 1.10, null, 2020-01-01]}")
    assert loaded.classes == ("yes", "no")
    assert list(forms(loaded)) == ["no", "1918", "1.10", "null", "2020-01-01"]


def test_a_built_in_list_can_be_extended(tmp_path):
    assert {"flu", "zombiitis"} < set(
        forms(task(tmp_path, "concepts: {thing: {builtin: diseases, keywords: [zombiitis]}}"))
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("concepts: {thing: [a]}\ncolour: red", "colour: unknown key"),
        ("concepts: {person: people}", "yaml: a task needs a description, or concepts"),
        ("concepts: {thing: [a]}\nlanguages: [English]", "languages: expected language tags"),
        ("concepts: {thing: [a]}\nclasses: yes, no", "classes: expected a list"),
        ("concepts: {thing: kettles}", "no built-in list"),
        ("concepts: {thing: []}", "at least one keyword"),
        ("concepts: {thing: [[a, b]]}", "concepts.thing"),
        ("concepts: {post: [a]}", "another name"),
        ("name: ../up\nconcepts: {thing: [a]}", "name"),
        ("classes: [only]\nconcepts: {thing: [a]}", "classes"),
        ("concepts: {thing: [a]}\nexamples: {positive: [a]}", "under each class"),
        ("concepts: {thing: [a]}\nstarter: phm", "person, disease"),
    ],
)
def test_a_wrong_task_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        task(tmp_path, text)


def test_a_configured_task_answers_to_its_name(tmp_path):
    task(tmp_path, "name: phm\nconcepts: {thing: [a]}")
    assert find_task("phm", load_settings(tasks=[str(tmp_path / "mine.yaml")])).views == ("thing", "post")
    with pytest.raises(UserError, match="Two tasks are named phm"):
        load_tasks(["phm", str(tmp_path / "mine.yaml")])


def test_an_unknown_task_lists_the_built_in_ones():
    with pytest.raises(UserError, match="phm, crisis, adr, intake"):
        load_task("pmh")


def test_languages_match_however_their_tags_are_spelled(tmp_path):
    assert task(tmp_path, "concepts: {thing: [a]}\nlanguages: [EN-us, no]").languages == ("en", "no")


@pytest.mark.parametrize(
    ("line", "languages"), [("", ("en", "es")), ("languages: [de]", ("de",)), ("languages: []", ())]
)
def test_a_files_own_languages_outrank_the_setting(tmp_path, line, languages):
    task(tmp_path, f"concepts: {{thing: [a]}}\n{line}")
    settings = load_settings(tasks=["phm", str(tmp_path / "mine.yaml")], languages="en, ES-mx,es")
    assert [each.languages for each in running_tasks(settings)] == [("en", "es"), languages]


@pytest.mark.parametrize(
    ("languages", "cause"),
    [
        ("en,Spanish", "'Spanish' is no language tag"),
        ("und", "'und' is no language tag"),
        ("", "languages: .*at least 1 item"),
        ("id", "the task phm has no words in 'id'.*A task file can bring them"),
        ("en,id", "the built-in tasks have no words in 'id'.*A task file can bring them"),
    ],
)
def test_a_language_that_cannot_be_read_is_refused(languages, cause):
    with pytest.raises(UserError, match=cause):
        running_tasks(load_settings(languages=languages))


def test_a_language_without_lists_is_left_to_the_tasks_that_bring_words(tmp_path):
    task(tmp_path, "concepts: {thing: [demam]}")
    settings = load_settings(tasks=["phm", str(tmp_path / "mine.yaml")], languages="en,id")
    assert [each.languages for each in running_tasks(settings)] == [("en",), ("en", "id")]
    assert [each.name for each in running_tasks(settings, ["phm"])] == ["phm"]


def test_a_tasks_own_words_count_beside_each_languages_list(tmp_path):
    own = task(tmp_path, "concepts: {thing: {builtin: diseases, keywords: [zombiitis]}}")

    def found(language):
        mentions = Reader([own], {}, language).keywords("zombiitis gripe chickenpox")
        return [each.term for each in mentions]

    assert found("es") == ["zombiitis", "flu"]
    assert found("en") == found("id") == ["zombiitis", "chickenpox"]


def test_a_run_may_choose_among_the_configured_tasks_by_name(tmp_path):
    task(tmp_path, "name: kettles\nconcepts: {thing: [a]}")
    path = str(tmp_path / "mine.yaml")
    settings = load_settings(tasks=["phm", path], thresholds={"kettles": 0.7})

    own, other = choose_tasks(settings, ["kettles"]), choose_tasks(settings, ["phm"])

    assert (own.tasks, own.thresholds) == ((path,), {"kettles": 0.7})
    assert (other.tasks, other.thresholds) == (("phm",), {})


def test_the_built_in_symptoms_is_aggregate_with_phm_and_a_users_own_is_not(tmp_path):
    own = task(tmp_path, "name: symptoms\nconcepts: {thing: [a]}")
    assert load_task("symptoms").is_aggregate_among(["phm"])
    assert not load_task("symptoms").is_aggregate_among(["adr"])
    assert not own.is_aggregate_among(["phm"])


def test_symptoms_is_on_by_default_unless_the_state_has_a_users_own(tmp_path):
    settings = load_settings(state=tmp_path)
    assert "symptoms" in choose_tasks(settings, []).tasks
    ModelStore(tmp_path).add(replace(model(), task="symptoms"))
    assert choose_tasks(settings, []).tasks == ("phm", "crisis", "adr", "intake")


def test_a_mistyped_task_does_not_silently_escape_aggregate_mode():
    with pytest.raises(UserError, match="aggregate_tasks: pmh names no task"):
        choose_tasks(load_settings(privacy={"aggregate_tasks": "adr, pmh"}), ["phm"])


@pytest.mark.parametrize(
    ("text", "health"),
    [
        ("concepts: {thing: [a]}", False),
        ("concepts: {thing: drugs}", True),
        ("description: A kettle broke.", True),
        ("description: A kettle broke.\nhealth: false", False),
        ("concepts: {person: people, disease: [measles]}\nstarter: phm", True),
        ("concepts: {thing: drugs}\nhealth: false", False),
    ],
)
def test_a_task_built_on_health_words_is_about_health_unless_it_says_otherwise(tmp_path, text, health):
    assert task(tmp_path, text).health is health
