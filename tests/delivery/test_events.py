import pytest

from monitor.delivery.events import Memory, Selection, read_event
from monitor.kafka.records import Record
from tests.delivery.samples import SIGNAL, alert, event, retraction


@pytest.mark.parametrize(
    ("selection", "wanted"),
    [
        (Selection(), True),
        (Selection(tasks=["adr"]), False),
        (Selection(terms=["cancer", "INFLUENZA"]), True),
        (Selection(terms=["Flu"]), True),
        (Selection(terms=["fl"]), False),
        (Selection(min_score=0.9), True),
        (Selection(min_score=0.91), False),
    ],
)
def test_alerts_are_chosen_by_task_score_and_term_or_the_word_used(selection, wanted):
    assert selection.wants(event(alert(1, "flu again", term="influenza"))) is wanted


@pytest.mark.parametrize(
    ("concept", "term", "sought"),
    [("drug", "acetaminophen with oxycodone", "oxycodone"), ("symptom", "nausea", "gastrointestinal")],
)
def test_an_alert_is_found_by_a_part_of_its_drug_and_by_its_syndrome(concept, term, sought):
    body = alert(1, term=term)
    assert not Selection(terms=[sought]).wants(event(body))
    body["evidence"][-1]["concept"] = concept
    assert Selection(terms=[sought]).wants(event(body))


@pytest.mark.parametrize(
    ("place", "alerts", "signals"), [("US", 2, 2), ("US-CO", 1, 2), ("US-TX", 0, 1), ("FR", 0, 0)]
)
def test_a_place_takes_the_alerts_inside_it_and_also_the_signals_of_its_country(place, alerts, signals):
    areas, wants = (
        [{"country": "US", "region": "US-CO"}, {"country": "US"}, {}],
        Selection(places=[place]).wants,
    )
    assert sum(wants(event(alert(1) | {"place": area})) for area in areas) == alerts
    assert sum(wants(event(SIGNAL | area, "signals")) for area in areas) == signals


def test_seriousness_filters_alerts_alone():
    events = [event(alert(1) | {"serious": True}), event(alert(1)), event(SIGNAL, "signals")]
    assert list(map(Selection(serious=True).wants, events)) == [True, False, True]


def test_a_term_filters_signals_and_never_retractions():
    selection = Selection(terms=["cancer"], min_score=1)
    assert not selection.wants(event(SIGNAL, "signals"))
    assert selection.wants(event(retraction(alert(1)), "retractions"))


def test_a_redelivered_alert_is_stale_and_an_edited_one_is_not():
    memory = Memory()
    memory.note(event(alert(1)))
    assert memory.is_stale(event(alert(1) | {"detected_at": "later", "model": "phm-1"}))
    assert not memory.is_stale(event(alert(1, "flu, not a cold")))


def test_memory_keeps_only_the_latest():
    memory = Memory(size=2)
    for number in range(3):
        memory.note(event(alert(number)))
    assert [memory.is_stale(event(alert(number))) for number in range(3)] == [False, True, True]


@pytest.mark.parametrize(("reason", "later_is_stale"), [("deleted", True), ("edited", False)])
def test_an_edit_retracts_one_version_and_a_deletion_all(reason, later_is_stale):
    memory, first = Memory(), alert(1)
    memory.note_retracted(event(retraction(first, reason), "retractions"))
    assert memory.is_stale(event(first))
    assert memory.is_stale(event(first | {"detected_at": "later"})) is later_is_stale


@pytest.mark.parametrize("topic", ["alerts.phm", "signals", "retractions"])
@pytest.mark.parametrize("value", [None, b"{", b"[]", b'{"id": 1}', b'{"a": "\xff"}', b'{"a":' * 9999])
def test_a_foreign_record_is_no_event(topic, value):
    assert read_event(Record(topic, None, value)) is None


def test_a_signal_loses_its_retracted_examples():
    memory, examples = Memory(), [alert(1), alert(2)]
    memory.note_retracted(event(retraction(examples[0]), "retractions"))
    signal = memory.without_retracted(event(SIGNAL | {"examples": examples}, "signals"))
    assert signal.body["examples"] == examples[1:]
