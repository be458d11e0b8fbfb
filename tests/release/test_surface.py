"""What a release documents, as far as it shows with no encoder, broker or worker."""

import subprocess
import sys

import pytest

from tests.release.promises import RELEASES, broken, promised
from tests.release.surface import PARTS


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
@pytest.mark.parametrize("part", PARTS)
def test_nothing_is_taken_from_the_surface(release, part):
    then, now = promised(release, "surface")[part], PARTS[part]()
    for name in then.keys() & now.keys() if part == "commands" else ():
        # A flag may become optional, but never required.
        assert set(now[name]["required_flags"]) <= set(then[name].pop("required_flags")), name
    assert broken(then, now) == []


def test_the_first_release_is_among_those_tested():
    assert "d3bc4eb" in [release.name for release in RELEASES]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("--version", 0), ("run --no-such-flag", 2), ("models --config no-such-file.yaml", 2)],
)
def test_the_exit_status_is_0_for_success_and_2_for_a_mistake(arguments, status):
    ended = subprocess.run([sys.executable, "-m", "monitor", *arguments.split()], capture_output=True)
    assert ended.returncode == status


def test_an_addition_breaks_no_promise():
    assert broken({"a": [{"score": 0.5}]}, {"a": [{"score": 0.505, "new": 1}], "b": 2}) == []


@pytest.mark.parametrize("now", [{}, {"a": []}, {"a": [{}]}, {"a": [{"score": 0.53}]}, {"a": None}])
def test_a_removal_or_a_change_breaks_one(now):
    assert len(broken({"a": [{"score": 0.5}]}, now)) == 1
