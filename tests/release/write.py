"""Writes the folder of a release. At that release's commit, run

    BROKER=apache pytest tests/release/write.py

and commit the new folder. The tests find it by themselves. A folder never changes afterwards.
"""

import json
import re
import subprocess
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from tests.release import user, wire
from tests.release.made_up import FILES, TASKS, TEXTS, jsonl, labels, traffic
from tests.release.surface import PARTS
from tests.release.user import LOCAL, command

HERE = Path(__file__).parent
THEN = datetime(2025, 3, 4, 12, 1, 7, tzinfo=UTC)
FRAME = {
    "did": "did:plc:madeup",
    "time_us": int(THEN.timestamp()) * 10**6,
    "kind": "commit",
    "commit": {
        "operation": "create",
        "collection": "app.bsky.feed.post",
        "rkey": "1",
        "record": {"text": "I am stuck at home with pneumonia", "createdAt": THEN.isoformat()},
    },
}


def test_write_the_release(monitor, apache_kafka, topics, tmp_path, monkeypatch):
    commit = subprocess.check_output(["git", "rev-parse", "--short=7", "HEAD"], cwd=HERE, text=True).strip()
    (tmp_path / "stored").mkdir()
    monkeypatch.chdir(tmp_path / "stored")  # So that no stored path is this machine's.
    monkeypatch.setenv("MONITOR_ENCODER__PRECISION", "fp32")
    for name, text in FILES.items():
        Path(name).write_text(text.lstrip())
    for task in TASKS:
        jsonl(f"{task}.jsonl", labels(task))
    jsonl("posts.jsonl", traffic(THEN, "old"))

    seen = {"adapted": adapt_and_fine_tune()} | fill_a_state(monitor) | fill_the_topics(monitor, topics)

    folder = HERE / commit
    folder.mkdir()
    with tarfile.open(folder / "stored.tar.xz", "w:xz") as archive:
        for path in sorted(Path().iterdir()):
            archive.add(
                path, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )
    for name, content in {"seen": seen, "surface": {part: read() for part, read in PARTS.items()}}.items():
        (folder / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


def adapt_and_fine_tune():
    """On a tiny encoder with random weights: a real one, or its fine-tuning alone, is too large to keep."""
    texts = " ".join([*TEXTS, *(row["text"] for row in labels("complaints"))])
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(re.findall(r"\w+", texts.lower())))]
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(words), **sizes)).save_pretrained("../tiny")
    BertTokenizer(vocab={word: number for number, word in enumerate(words)}).save_pretrained("../tiny")
    command("adapt complaints.jsonl --encoder ../tiny --output adapted-encoder --epochs 1", {})
    env = {"MONITOR_CONFIG": "adapted.yaml", "MONITOR_STATE": "adapted-state"}
    command("train complaints --labels complaints.jsonl --fine-tune", env)
    return user.from_python("adapted.yaml", "adapted-state")


def teach(env):
    """Leaves every task held, so that no round can change what serves while a test looks."""
    for task in TASKS:
        command(f"train {task} --labels {task}.jsonl", env)
    more = [
        {"text": "my dad is down with flu", "label": "health_mention"},
        {"text": "flu quiz", "label": "none"},
    ]
    command(f"label phm --import {jsonl('more.jsonl', more)}", env)
    command(f"label phm --remove {jsonl('wrong.jsonl', labels('phm')[:1])}", env)
    command("retrain phm", env)
    command("train phm --labels more.jsonl", env)
    for choice in ("rollback phm 1", "pin complaints", "pin outages"):
        command(f"models {choice}", env)


def fill_a_state(monitor):
    teach(LOCAL)
    monitor("run", "--input", "posts.jsonl", env=LOCAL, module="monitor").finish()
    command("forget old-regretted", LOCAL)
    with wire.jetstream(FRAME) as (source, asked):
        worker = monitor("run", "--source", "bluesky", env=LOCAL | source, module="monitor")
        worker.wait_for(worker.printed)
        worker.stop()
        worker = monitor("run", "--source", "bluesky", env=LOCAL | source, module="monitor")
        worker.wait_for(lambda: len(asked) == 2 and worker.printed())
        page, metrics = user.on_the_page(worker), wire.metrics(worker)
        worker.stop()
    return {
        "state": {"commands": user.by_command(LOCAL), "page": page},
        "source": {"cursor": re.search(r"cursor=\d+", asked[1])[0], "metrics": metrics},
        "python": user.from_python("settings.yaml", "state"),
        "classify": user.classified(),
        "evaluate": user.evaluated(),
    }


def fill_the_topics(monitor, topics):
    env = LOCAL | topics.env | {"MONITOR_STATE": "../desk"}
    teach(env)
    on_worker = env | {"MONITOR_STATE": "worker-state"}
    worker = monitor("run", env=on_worker, module="monitor").ready()
    monitor("ingest", "posts.jsonl", env=env, module="monitor").finish()
    worker.wait_for(lambda: topics.read("signals") and not topics.uncommitted())
    command("forget old-regretted", env)
    worker.wait_for(lambda: topics.read("retractions") and user.on_the_page(worker)["signals"])
    seen = {"commands": user.by_command(env), "page": user.on_the_page(worker)}
    worker.stop()
    Path("topics.json").write_text(json.dumps(wire.save(topics)))

    worker = monitor("run", env=env | {"MONITOR_STATE": "../new-state"}, module="monitor").ready()
    return {"topics": seen, "at work": wire.at_work(worker, topics, env)}
