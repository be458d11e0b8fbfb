"""Topics, and connections with TLS and SASL."""

import os

import pytest
import trustme
from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource

from monitor.errors import UserError
from monitor.kafka import clients
from monitor.kafka.checks import check_topics
from monitor.kafka.records import Record
from monitor.kafka.topics import all_topics
from monitor.settings import load_settings
from tests.brokers.apache import PASSWORD, USER, free_port
from tests.daemon.posts import post_ids, sick, write_lines


@pytest.fixture
def secure(apache_kafka, topics):
    """Settings for the SASL_SSL listener, with some of them changed."""

    def settings(**changes):
        login = {"sasl_mechanism": "SCRAM-SHA-512", "username": USER, "password": PASSWORD}
        kafka = {"ca_file": apache_kafka.ca_file, **login, **changes}
        return load_settings(broker=apache_kafka.secure_address, topic_prefix=topics.prefix, kafka=kafka)

    return settings


def test_what_is_published_reads_back_to_the_end(topics):
    records = [Record("labels", "a", b"1", (("name", b"value"),)), Record("labels", "a", None)]
    assert list(clients.read_topic(topics.settings, "labels")) == []

    clients.publish(topics.settings, records)

    assert list(clients.read_topic(topics.settings, "labels")) == records


@pytest.mark.parametrize(("method", "offset"), [("beginning_offsets", 0), ("end_offsets", 1)])
def test_offsets_are_found_when_only_some_leaders_are_known(topics, method, offset):
    topics.send([b"1"], "posts")
    topics.send([b"1"], "signals")
    known, unknown = (TopicPartition(topics.prefix + topic, 0) for topic in ("posts", "signals"))
    with clients.connect(clients.Consumer, topics.settings) as consumer:
        ask = getattr(consumer, method)
        ask([known])

        assert ask([known, unknown]) == {known: offset, unknown: offset}


def test_a_model_of_16_megabytes_passes(apache_kafka, topics):
    model = Record("models", "phm-1", os.urandom(16 * 2**20))

    clients.publish(topics.settings, [model])

    assert list(clients.read_topic(topics.settings, "models")) == [model]


def test_labels_are_kept_for_ever_and_posts_for_a_week(apache_kafka, topics):
    topics.create("phm")

    def policy(topic):
        with clients.connect(KafkaAdminClient, topics.settings) as admin:
            described = admin.describe_configs([ConfigResource("topic", topics.prefix + topic)])
        config = described["topic"][topics.prefix + topic]
        return config["cleanup.policy"]["value"], int(config["retention.ms"]["value"])

    assert policy("labels") == ("compact", -1)
    assert policy("posts") == policy("alerts.phm") == ("delete", 7 * 86_400_000)


def test_a_topic_that_cannot_be_created_is_named(apache_kafka, topics):
    settings = load_settings(broker=topics.address, topic_prefix=topics.prefix, kafka={"replication": 3})

    with pytest.raises(UserError, match=f"{topics.prefix}posts.*replication"):
        clients.ensure_topics(settings, ["posts"])


def test_an_absent_broker_is_named():
    address = f"127.0.0.1:{free_port()}"

    with pytest.raises(clients.BrokerUnavailable, match=f"Cannot reach Kafka at {address}"):
        clients.ensure_topics(load_settings(broker=address), ["posts"])


@pytest.mark.parametrize(
    "mechanism", ["PLAIN", pytest.param("SCRAM-SHA-256", marks=pytest.mark.slow), "SCRAM-SHA-512"]
)
def test_ingest_and_a_worker_log_in_over_tls_and_log_no_secret(
    apache_kafka, monitor, topics, tmp_path, mechanism
):
    (tmp_path / "password").write_text(PASSWORD + "\n")
    env = topics.env | {
        "MONITOR_BROKER": apache_kafka.secure_address,
        "MONITOR_KAFKA__CA_FILE": apache_kafka.ca_file,
        "MONITOR_KAFKA__SASL_MECHANISM": mechanism,
        "MONITOR_KAFKA__USERNAME": USER,
        "MONITOR_LOG__LEVEL": "debug",
    }
    posts = write_lines(tmp_path / "posts.jsonl", sick([1]))

    ingest = monitor("ingest", posts, env=env | {"MONITOR_KAFKA__PASSWORD": PASSWORD}).finish()
    worker = monitor("run", env=env | {"MONITOR_KAFKA__PASSWORD_FILE": tmp_path / "password"}).ready()

    assert post_ids(worker.wait_for(lambda: topics.read("alerts.phm"))) == ["1"]
    assert PASSWORD not in ingest.stderr + worker.stop().stderr


def test_a_wrong_password_is_explained_without_being_shown(secure):
    with pytest.raises(UserError, match="refused the login") as caught:
        clients.ensure_topics(secure(password="not-the-password"), ["posts"])

    assert "not-the-password" not in str(caught.value)


def test_a_certificate_of_another_authority_is_refused(secure, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")

    with pytest.raises(UserError, match=r"not trusted.*kafka\.ca_file"):
        clients.ensure_topics(secure(ca_file=tmp_path / "other.pem"), ["posts"])


def test_topics_are_created_within_a_managed_services_limits(apache_kafka, topics, monkeypatch):
    create = KafkaAdminClient.create_topics

    def as_confluent_cloud(admin, wanted, **options):
        def allowed(configs):
            value = {"segment.bytes": 2**30, "segment.ms": 2**30, "max.message.bytes": 0} | configs
            least = int(value["segment.bytes"]) >= 52_428_800 and int(value["segment.ms"]) >= 14_400_000
            return least and int(value["max.message.bytes"]) <= 8_388_608

        fine = {name: each for name, each in wanted.items() if allowed(each["configs"])}
        refused = [{"name": name, "error_code": 44} for name in wanted.keys() - fine.keys()]
        return {"topics": refused + (create(admin, fine, **options)["topics"] if fine else [])}

    monkeypatch.setattr(KafkaAdminClient, "create_topics", as_confluent_cloud)
    settings = load_settings(
        broker=topics.address, topic_prefix=topics.prefix, privacy={"retention_days": 0.1}
    )

    assert set(clients.ensure_topics(settings, all_topics(["phm"]))) == set(all_topics(["phm"]))
    assert {status for status, _ in check_topics(settings)} == {"ok"}


def test_a_password_file_may_be_saved_as_windows_saves_it(tmp_path):
    (tmp_path / "password").write_bytes("\ufeffpässword\r\n".encode())
    login = {"sasl_mechanism": "PLAIN", "username": USER, "password_file": tmp_path / "password"}
    options = clients.client_options(load_settings(broker="127.0.0.1:1", kafka=login))
    assert options["sasl_plain_password"] == "pässword"
