import csv
import io
import subprocess

import pytest
from confluent_kafka import Consumer, TopicPartition
from confluent_kafka.admin import AdminClient, NewPartitions

from tests.brokers.apache import PASSWORD, USER
from tests.daemon.posts import post_ids
from tests.delivery.samples import SIGNAL, alert, retraction
from tests.waiting import wait_for


@pytest.fixture
def subscribe(monitor, topics):
    def start(*arguments, env=None, module="monitor", **options):
        return monitor("subscribe", *arguments, env=topics.env | (env or {}), module=module, **options)

    return start


def add_a_partition(topics):
    admin, topic = AdminClient(topics.client), f"{topics.prefix}alerts.phm"
    admin.create_partitions([NewPartitions(topic, 3)])[topic].result()
    wait_for(lambda: len(admin.list_topics(topic).topics[topic].partitions) == 3)


def test_with_no_options_it_prints_each_standing_alert_once_and_nothing_else(subscribe, topics):
    early, deleted, own = alert(1), alert(2), alert(3, task="complaints")
    topics.send([early, b"not json", deleted, early], "alerts.phm")
    topics.send([own], "alerts.complaints")
    topics.send([SIGNAL], "signals")
    topics.send([retraction(deleted)], "retractions")
    process = subscribe()
    process.wait_for(lambda: len(process.printed()) >= 2)
    topics.send([late := alert(4)], "alerts.phm")
    process.wait_for(lambda: late in process.printed())
    assert sorted(process.stop().printed(), key=lambda each: each["post"]["id"]) == [early, own, late]


def test_filters_apply_to_csv_and_it_stops_when_idle(subscribe, topics):
    topics.send([alert(1, "=flu"), alert(2, score=0.6), alert(3, "tb", term="tb")], "alerts.phm")
    topics.send([alert(4, task="adr")], "alerts.adr")
    process = subscribe("phm", "--term", "Flu", "--min-score", 0.8, "--format", "csv", "--idle", 0.3).finish()
    assert [row["text"] for row in csv.DictReader(io.StringIO(process.stdout))] == ["'=flu"]


def test_a_group_resumes_and_drops_a_repeat_of_what_its_last_run_delivered(subscribe, topics):
    topics.send([alert(number) for number in range(5)], "alerts.phm")
    first = post_ids(subscribe("phm", "--group", topics.prefix, "--count", 2).finish().printed())
    topics.send([alert(first[0])], "alerts.phm")
    rest = post_ids(subscribe("phm", "--group", topics.prefix, "--idle", 0.3).finish().printed())
    assert len(first) == 2 and sorted(first + rest) == list("01234")


@pytest.mark.parametrize("module", ["monitor", "tests.delivery.slow_metadata"])
def test_a_group_that_starts_from_now_misses_nothing_between_its_runs(subscribe, topics, module):
    arguments = ("phm", "--group", topics.prefix, "--from-now", "--idle", 0.3)
    topics.send([alert(1)], "alerts.phm")
    assert subscribe(*arguments, module=module).finish().printed() == []
    topics.send([alert(2)], "alerts.phm")
    assert post_ids(subscribe(*arguments, module=module).finish().printed()) == ["2"]


def test_a_group_that_started_from_now_reads_all_of_a_new_partition_or_task(apache_kafka, subscribe, topics):
    arguments = ("--group", topics.prefix, "--from-now", "--idle", 0.3)
    subscribe(*arguments).finish()
    add_a_partition(topics)
    topics.send([alert(number) for number in range(3)], "alerts.phm")
    topics.send([alert(3, task="complaints")], "alerts.complaints")
    assert sorted(post_ids(subscribe(*arguments).finish().printed())) == list("0123")


def test_a_group_that_turns_to_another_task_is_not_new(subscribe, topics):
    arguments = ("--group", topics.prefix, "--from-now", "--idle", 0.3)
    assert subscribe("phm", *arguments).finish().logged("new group")
    topics.send([alert(1, task="adr")], "alerts.adr")
    second = subscribe("adr", *arguments).finish()
    assert post_ids(second.printed()) == ["1"] and not second.logged("new group")


def test_a_group_whose_offset_is_past_the_end_reads_what_is_there(apache_kafka, subscribe, topics):
    topics.send([alert(1)], "alerts.phm")
    with Consumer(topics.client | {"group.id": topics.prefix}) as client:
        client.commit(offsets=[TopicPartition(f"{topics.prefix}alerts.phm", 0, 5)], asynchronous=False)
    assert post_ids(subscribe("phm", "--group", topics.prefix, "--idle", 0.3).finish().printed()) == ["1"]


def test_a_group_whose_next_alert_was_deleted_reads_what_is_left(apache_kafka, subscribe, topics):
    arguments = ("phm", "--group", topics.prefix, "--from-now", "--idle", 0.3)
    subscribe(*arguments).finish()
    topics.send([alert(number) for number in range(4)], "alerts.phm")
    admin = AdminClient(topics.client)
    admin.delete_records([first := TopicPartition(f"{topics.prefix}alerts.phm", 0, 1)])[first].result()
    assert sorted(post_ids(subscribe(*arguments).finish().printed())) == list("123")


def test_a_member_may_bring_a_new_task_to_a_running_group(apache_kafka, subscribe, topics):
    running = subscribe("phm", "--group", topics.prefix)
    running.wait_for(lambda: running.logged("subscribed"))
    topics.send([alert(1, task="adr")], "alerts.adr")
    added = subscribe("adr", "--group", topics.prefix, "--idle", 0.3)
    assert post_ids(added.finish().printed()) == ["1"]


def test_with_no_group_from_now_is_what_follows_the_subscription(subscribe, topics):
    topics.send([alert(1), alert(2)], "alerts.phm")
    process = subscribe("phm", "--from-now", "--count", 2)
    process.wait_for(lambda: process.logged("subscribed"))
    topics.send([alert(3), alert(4)], "alerts.phm")
    assert sorted(post_ids(process.finish().printed())) == ["3", "4"]


def test_a_group_goes_on_when_its_topic_gains_a_partition_and_rejoining_is_slow(
    apache_kafka, subscribe, topics
):
    process = subscribe("phm", "--group", topics.prefix, module="tests.delivery.slow_joins")
    process.wait_for(lambda: process.logged("subscribed"))
    add_a_partition(topics)

    topics.send([alert(number) for number in range(3)], "alerts.phm")

    process.wait_for(lambda: sorted(post_ids(process.printed())) == list("012"))


def test_the_offset_moves_only_after_the_webhook_has_the_alert(subscribe, topics, receiver):
    topics.send([alert(number) for number in range(3)], "alerts.phm")
    receiver.answers += [(200, {}), (503, {}), (410, {})]
    arguments = ("phm", "--group", topics.prefix, "--idle", 0.3)
    env = {"MONITOR_DELIVERY__WEBHOOK": receiver.url}
    refused = subscribe(*arguments, env=env).finish(2)
    assert "410" in refused.stderr and "s3cret" not in refused.stderr
    assert subscribe(*arguments, env=env).finish().stdout == ""
    assert sorted(post_ids(receiver.bodies)) == ["0", "1", "2"]


def test_a_webhook_gets_signals_and_retractions_too(subscribe, topics, receiver):
    topics.send([alert(1)], "alerts.phm")
    topics.send([SIGNAL, SIGNAL], "signals")
    topics.send([retraction(alert(2))], "retractions")
    subscribe("--webhook", receiver.url, "--idle", 0.3).finish()
    assert sorted(body["type"] for body in receiver.bodies) == ["alert", "retraction", "signal"]


def test_a_script_can_ask_for_signals_alone(subscribe, topics):
    topics.send([alert(1)], "alerts.phm")
    topics.send([SIGNAL], "signals")
    assert subscribe("--no-alerts", "--signals", "--count", 1).finish().printed() == [
        {"type": "signal"} | SIGNAL
    ]


def test_it_ends_quietly_when_its_reader_has_gone(subscribe, topics):
    topics.send([alert(1)], "alerts.phm")
    process = subscribe("phm", stdout=subprocess.PIPE)
    process.process.stdout.close()
    assert "Traceback" not in process.finish().stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["phn"], "no task 'phn'"), (["--min-score", 80], "0 to 1"), (["--format", "csv", "--signals"], "CSV")],
)
def test_a_mistake_is_named(subscribe, arguments, cause):
    assert cause in subscribe(*arguments).finish(2).stderr


def test_it_logs_in_over_tls_and_shows_no_password(subscribe, topics, apache_kafka):
    topics.send([alert(1)], "alerts.phm")
    env = {
        "MONITOR_BROKER": apache_kafka.secure_address,
        "MONITOR_KAFKA__CA_FILE": apache_kafka.ca_file,
        "MONITOR_KAFKA__SASL_MECHANISM": "SCRAM-SHA-512",
        "MONITOR_KAFKA__USERNAME": USER,
        "MONITOR_KAFKA__PASSWORD": PASSWORD,
        "MONITOR_LOG__LEVEL": "debug",
    }
    process = subscribe("phm", "--group", topics.prefix, "--count", 1, env=env).finish()
    assert post_ids(process.printed()) == ["1"] and PASSWORD not in process.stderr


@pytest.mark.slow
def test_it_outlasts_the_brokers_absence_unless_it_is_to_stop_when_idle(subscribe, topics, apache_kafka):
    topics.send([alert(1)], "alerts.phm")
    lasting = [subscribe("phm", "--count", 2, *group) for group in ((), ("--group", topics.prefix))]
    script = subscribe("phm", "--idle", 45)
    for process in (*lasting, script):
        process.wait_for(process.printed)
    apache_kafka.stop()
    assert "Cannot reach" in script.finish(2).stderr
    apache_kafka.start()
    topics.send([alert(2)], "alerts.phm")
    assert [post_ids(process.finish().printed()) for process in lasting] == [["1", "2"]] * 2
