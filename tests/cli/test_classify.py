import subprocess
from pathlib import Path

import pytest

from tests.daemon.posts import sick, write_lines

TASK = """method: class-embeddings
concepts: {person: people, disease: [flu]}
examples: {positive: [I have the flu, my mom has flu], none: [flu shots sale, flu news today]}
"""


@pytest.fixture
def classify(monitor, tmp_path):
    (tmp_path / "flu.yaml").write_text(TASK)

    def start(posts, **options):
        path = write_lines(tmp_path / "posts.jsonl", posts)
        return monitor("classify", path, "--task", tmp_path / "flu.yaml", module="monitor", **options)

    return start


def test_an_unreadable_row_keeps_its_place_under_its_id_or_else_its_position(classify):
    posts = [{"id": None, "text": ""}, *sick([1]), {"id": 2, "text": 5}, b"{broken"]

    lines = classify(posts).finish().printed()

    assert [(line["post_id"], line.get("error")) for line in lines] == [
        ("line 1", "empty"),
        ("1", None),
        ("2", "bad_field"),
        ("line 4", "bad_json"),
    ]


def test_a_closed_pipe_ends_it_quietly(classify):
    run = classify(sick([1]), stdout=subprocess.PIPE)
    run.process.stdout.close()

    assert "rror" not in run.finish().stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named(classify):
    with Path("/dev/full").open("wb") as full:
        stderr = classify(sick([1]), stdout=full).finish(status=2).stderr

    assert "No space left" in stderr and "Traceback" not in stderr
