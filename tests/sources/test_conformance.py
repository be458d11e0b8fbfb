"""What every source must do."""

import traceback

import pytest
import structlog
from aiohttp import web

from monitor.errors import UserError
from tests.sources.networks import BEAT, HALF, HOLD, TOKEN, Jetstream, JetstreamV2, Mastodon, X

pytestmark = pytest.mark.parametrize("network", [Jetstream, JetstreamV2, Mastodon, X])


def test_a_burst_arrives_whole_and_in_order(network):
    texts = [f"{number} {'é' * 200}😷" for number in range(600)]
    assert network([*texts, HOLD]).texts(len(texts)) == texts


def test_half_a_message_at_a_hang_up_is_dropped_and_the_source_reconnects_at_once(network):
    server = network(["before", HALF], ["after", HOLD])
    assert server.texts(2) == ["before", "after"]
    assert (server.waits, server.reconnects) == ([0], 1)


def test_a_garbled_message_costs_only_itself(network):
    server = network(["before", network.noise, "after", HOLD])
    before, bad, after = server.take(3)
    assert (before.text, bad.reason[:4], after.text, server.waits) == ("before", "bad_", "after", [])


def test_silence_is_noticed(network):
    assert network(["before", HOLD], ["after", HOLD]).texts(2, silence_seconds=0.2) == ["before", "after"]


def test_heartbeats_are_not_silence(network):
    server = network([*[BEAT] * 16, "flu", HOLD])
    assert (server.texts(1, silence_seconds=0.3), server.waits) == (["flu"], [])


def test_each_kind_of_failure_backs_off_as_documented(network):
    server = network([], [], [], *[503] * 8, 429, 429, ["flu", HOLD])
    assert server.texts(1) == ["flu"]
    assert server.waits == [0, 0.25, 0.5, 5, 10, 20, 40, 80, 160, 320, 320, 60, 120]


def test_a_connection_that_lasted_resets_the_back_off(network, monkeypatch):
    monkeypatch.setattr("monitor.sources.source.LASTING_SECONDS", 0)
    server = network(503, 503, [], 503, ["flu", HOLD])
    server.take(1)
    assert server.waits == [5, 10, 0, 5]


def test_a_429_is_explained_and_its_retry_after_honoured(network):
    server = network(web.Response(status=429, headers={"Retry-After": "200"}), ["flu", HOLD])
    with structlog.testing.capture_logs() as logs:
        server.take(1)
    assert server.waits == [200]
    (cause,) = [line["cause"] for line in logs if "cause" in line]
    assert "429" in cause
    assert "connect" in cause
    assert TOKEN not in str(logs)


def test_a_401_stops_the_source_with_a_remedy_and_no_secret(network):
    with pytest.raises(UserError, match=rf"401.*sources\.{network.name}\.") as error:
        network(web.Response(status=401, text=TOKEN)).take(1)
    assert TOKEN not in "".join(traceback.format_exception(error.value))


def test_a_404_is_a_wrong_address_unless_the_address_has_worked(network):
    with pytest.raises(UserError, match=rf"404.*sources\.{network.name}\.url"):
        network(404).take(1)
    assert network([], 404, ["flu", HOLD]).texts(1) == ["flu"]
