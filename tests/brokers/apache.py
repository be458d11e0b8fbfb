"""Apache Kafka on loopback, from its own jars. `python -m tests.brokers.apache PORT FOLDER` runs one."""

import base64
import hashlib
import shutil
import signal
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from filelock import FileLock
from platformdirs import user_cache_path

from tests.waiting import wait_for

POM = Path(__file__).with_name("pom.xml")
USER, PASSWORD = "analyst", "correct-horse-battery"
_JAVA = ["java", "-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
_LOGIN = "org.apache.kafka.common.security"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def jars():
    """The folder of Kafka's jars, fetched once for each version. Raises OSError without Java or Maven."""
    folder = user_cache_path("codecomp-monitor") / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:8]}"
    if not shutil.which("java"):
        raise OSError("Java 17 or later is not installed")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            if not shutil.which("mvn"):
                raise OSError("Maven is not installed")
            print("Fetching Apache Kafka with Maven, once.", file=sys.stderr)
            partial = folder.with_suffix(".partial")
            goal = ["dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
            if subprocess.run(["mvn", "-q", "-B", "-f", POM, *goal]).returncode:
                raise OSError("Maven could not fetch Kafka")
            partial.rename(folder)
    return folder


class ApacheKafka:
    """One KRaft node with a plain listener at `address`, and a SASL_SSL one at `secure_address`."""

    def __init__(self, folder, port=None):
        self._folder = folder
        self._java = [*_JAVA, "-cp", f"{jars()}/*"]
        self._process = None
        self.address = f"127.0.0.1:{port or free_port()}"
        self.secure_address = f"127.0.0.1:{free_port()}"
        self.ca_file = folder / "ca.pem"
        folder.mkdir(parents=True, exist_ok=True)
        self._configure()
        if not (folder / "data" / "meta.properties").exists():
            cluster = base64.urlsafe_b64encode(b"k" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
            arguments = ["format", "-t", cluster, "-c", folder / "server.properties"]
            for mechanism in ("SCRAM-SHA-256", "SCRAM-SHA-512"):
                arguments += ["--add-scram", f"{mechanism}=[name={USER},password={PASSWORD}]"]
            if self._launch("kafka.tools.StorageTool", *arguments).wait():
                raise self._failure()

    def start(self):
        """Returns once it serves. Does nothing if it runs already."""
        if self._process and self._process.poll() is None:
            return
        self._process = self._launch("kafka.Kafka", self._folder / "server.properties")
        wait_for(lambda: self._process.poll() is not None or "Kafka Server started" in self._log(), 300)
        if self._process.poll() is not None:
            raise self._failure()

    def stop(self, how=signal.SIGKILL):
        if self._process:
            self._process.send_signal(how)
            self._process.wait()

    def _launch(self, *arguments):
        with (self._folder / "kafka.log").open("wb") as log:
            return subprocess.Popen([*self._java, *arguments], stdout=log, stderr=subprocess.STDOUT)

    def _log(self):
        return (self._folder / "kafka.log").read_text(errors="replace")

    def _failure(self):
        lines = [line for line in self._log().splitlines() if "Exception" in line or "Error" in line]
        return OSError(f"Kafka did not start: {' '.join(lines[-2:])} See {self._folder / 'kafka.log'}")

    def _configure(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert("127.0.0.1")
        key = load_pem_private_key(certificate.private_key_pem.bytes(), None)
        keystore = self._folder / "server.pem"
        pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        keystore.write_bytes(pkcs8 + certificate.cert_chain_pems[0].bytes())
        controller = f"127.0.0.1:{free_port()}"
        listeners = f"PLAINTEXT://{self.address},SASL_SSL://{self.secure_address}"
        (self._folder / "server.properties").write_text(f"""
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
controller.listener.names=CONTROLLER
listeners={listeners},CONTROLLER://{controller}
advertised.listeners={listeners}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
log.dirs={self._folder.resolve() / "data"}
auto.create.topics.enable=false
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
log.cleaner.backoff.ms=500
log.cleaner.dedupe.buffer.size=8388608
log.index.size.max.bytes=262144
ssl.keystore.type=PEM
ssl.keystore.location={keystore.resolve()}
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.sasl_ssl.plain.sasl.jaas.config={_LOGIN}.plain.PlainLoginModule required \
    user_{USER}="{PASSWORD}";
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config={_LOGIN}.scram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config={_LOGIN}.scram.ScramLoginModule required;
""")


def main(port, folder):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    kafka = ApacheKafka(Path(folder), int(port))
    try:
        kafka.start()
        print(
            f"Apache Kafka serves kafka://{kafka.address}, with its data in {folder}. Ctrl-C stops it.",
            flush=True,
        )
        signal.pause()
    except KeyboardInterrupt:
        pass
    finally:
        kafka.stop(signal.SIGTERM)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"Error: {error}")
