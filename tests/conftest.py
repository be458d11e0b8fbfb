"""The broker that tests share, and `monitor` as a process.

Tests use Apache Kafka if Java and Maven can supply it, and librdkafka's mock cluster otherwise.
BROKER=apache insists on the first, and BROKER=mock picks the second. `--quick` leaves out every test that
needs a broker, a browser or the real encoder.
"""

import os

import pytest

from tests import forking
from tests.daemon.posts import Tally
from tests.daemon.processes import Monitor

# For the closing summary. A process of pytest-xdist hands its part over when it ends.
_SUMMARY = {}
# These import torch, which takes seconds, so `--quick` does not even collect them.
_ABOUT_THE_ENCODER = (
    "encoder/test_[!t]*",
    "training/*",
    "retraining/test_round.py",
    "retraining/test_trainer.py",
)


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="Only tests with no broker, browser or real encoder."
    )


def pytest_configure(config):
    if hasattr(config, "workerinput"):  # Beside another process of tests, more threads would only spin.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    if config.option.quick:  # So that a test which needs the encoder, and is not marked so, fails.
        os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=os.devnull)


def pytest_ignore_collect(collection_path, config):
    return (config.option.quick and any(map(collection_path.match, _ABOUT_THE_ENCODER))) or None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    def needs_more(item):
        return item.get_closest_marker("encoder") or {"broker", "browser"} & set(item.fixturenames)

    if config.option.quick:
        config.hook.pytest_deselected(items=list(filter(needs_more, items)))
        items[:] = [item for item in items if not needs_more(item)]
    forking.preload(encoder=any(item.get_closest_marker("encoder") for item in items))


@pytest.fixture(scope="session")
def broker(request, tmp_path_factory):
    """A running broker, with an `address`."""
    from tests.brokers.apache import ApacheKafka
    from tests.brokers.mock import MockKafka

    wanted = os.environ.get("BROKER") or None
    assert wanted in (None, "apache", "mock"), "BROKER must be apache or mock"
    try:
        if wanted == "mock":
            raise OSError("BROKER=mock is set")
        running = ApacheKafka(tmp_path_factory.mktemp("kafka"))
        request.addfinalizer(running.stop)
        running.start()
        used = "Apache Kafka"
    except OSError as error:
        if wanted == "apache":
            raise
        running = MockKafka()
        request.addfinalizer(running.stop)
        used = f"librdkafka's mock cluster, because {error}"
    getattr(request.config, "workeroutput", _SUMMARY)["broker"] = used
    return running


@pytest.fixture
def apache_kafka(broker):
    """The broker, for a test that the mock cannot serve. The test may stop it; it is started again after."""
    if not hasattr(broker, "secure_address"):
        pytest.skip("needs Apache Kafka, and so Java and Maven")
    yield broker
    broker.start()


@pytest.fixture
def topics(broker):
    """Topics under a prefix of this test's own."""
    from tests.daemon.topics import Topics

    own = Topics(broker.address)
    yield own
    own.close()


@pytest.fixture
def monitor(tmp_path):
    """Starts `monitor ARGUMENTS` with the scripted detector, or with `module="monitor"` the real one.

    A test's processes share the state folder `tmp_path / "state"`, and take free ports. All are killed after.
    """
    started = []

    def start(*arguments, env=None, module="tests.daemon.scripted", **options):
        env = {"MONITOR_STATE": tmp_path / "state", "MONITOR_PORT": 0} | (env or {})
        started.append(Monitor(tmp_path / f"monitor-{len(started)}", arguments, env, module, **options))
        return started[-1]

    yield start
    for each in started:
        each.kill()
        print(f"{each.folder.name} {each.process.args[3:]}\n{each.stderr[-4000:]}")


@pytest.fixture
def tally(request):
    return Tally(request.node.user_properties)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    _SUMMARY.update(getattr(node, "workeroutput", {}))


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.getreports("passed") + terminalreporter.getreports("failed"):
        if counts := dict(report.user_properties).get("alerts"):
            terminalreporter.write_line(f"{counts}  {report.head_line}")
    if used := _SUMMARY.get("broker"):
        terminalreporter.write_line(f"Broker used: {used}.")
