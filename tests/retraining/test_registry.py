from itertools import permutations

import msgspec
import pytest

from monitor.errors import UserError
from monitor.retraining.registry import Choice, Registry
from tests.retraining.models import model


def trained(version, token="a", **card):
    return f"phm/{version}/{token}", model(version, **card).to_bytes()


def promoted(version, replaces):
    return trained(version, made_by="round", replaces=replaces)


def chosen(*fields, **named):
    return "phm/choice", msgspec.json.encode(Choice(*fields, **named))


def receive(folder, *records):
    registry = Registry(folder)
    for record in records:
        registry.receive(*record)
    return registry


def test_the_newest_version_serves_with_the_older_ones_behind_it(tmp_path):
    assert receive(tmp_path).line("phm") == [0]
    assert receive(tmp_path, trained(1), promoted(2, 1)).line("phm") == [2, 1, 0]


@pytest.mark.parametrize(
    ("records", "serving"),
    [
        ([trained(1), promoted(2, 1), chosen(1, 2), promoted(3, 2)], 1),
        ([trained(1), promoted(2, 1), chosen(1, 2), promoted(3, 1)], 3),
        ([promoted(1, 0), trained(2), promoted(3, 1)], 2),
        ([trained(1), chosen(1, 1, pinned=True), promoted(2, 1), trained(3)], 1),
    ],
    ids=["a round overtaken by a rollback", "a round after it", "a round overtaken by training", "a pin"],
)
def test_a_persons_choice_stands_whatever_the_order_of_the_records(tmp_path, records, serving):
    for number, order in enumerate(permutations(records)):
        assert receive(tmp_path / str(number), *order).line("phm")[0] == serving


def test_the_first_record_to_claim_a_version_keeps_it(tmp_path):
    records = trained(1, "a", who="first"), trained(1, "b", who="second"), ("phm/1/b", None)
    assert receive(tmp_path, *records).load("phm", 1).card["who"] == "first"


def test_a_local_model_makes_way_for_the_brokers_and_is_kept(tmp_path):
    local = Registry(tmp_path).store.add(model(who="local"))
    assert receive(tmp_path, trained(1, who="broker")).load("phm", 1).card["who"] == "broker"
    assert (tmp_path / "models/phm/1.local.safetensors").read_bytes() == local.to_bytes()


@pytest.mark.parametrize(
    "record",
    [
        ("phm/2/a", trained(2)[1][:-9]),
        ("phm/2/a", trained(3)[1]),
        ("../2/a", trained(2)[1]),
        (None, b"{}"),
        ("phm/choice", b"\xff"),
        ("phm/decision/1", b"{}"),
        chosen(0, 1, format=2),
    ],
    ids=["cut", "misnamed", "outside", "no key", "bad choice", "bad decision", "newer format"],
)
def test_a_bad_record_is_refused_and_changes_nothing_that_serves(tmp_path, record):
    registry = receive(tmp_path, trained(1))
    with pytest.raises(UserError):
        registry.receive(*record)
    assert registry.line("phm") == [1, 0] and registry.decisions("phm") == []
