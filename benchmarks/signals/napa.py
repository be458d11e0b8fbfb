"""The geotagged posts of the Napa earthquake, after a quiet week, through `monitor run --fast`."""

import json
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from monitor.settings.signals import SignalSettings
from monitor.signals.atlas import Atlas
from monitor.signals.wording import describe
from monitor.store.state import State

QUAKE = datetime(2014, 8, 24, 10, 20, 44, tzinfo=UTC)


def replay(data: Path) -> list[str]:
    """The signals and the disasters, a line each. Ordinary posts come every three minutes throughout."""
    napa, ordinary = (
        [json.loads(line) for line in (data / f"{name}.jsonl").read_bytes().splitlines()]
        for name in ("stream_napa", "background")
    )
    posts = [
        {key: row[key] for key in ("id", "text", "created_at", "author")}
        | {"lat": row["post_lat"], "lon": row["post_lon"]}
        for row in napa
    ]
    for number, row in enumerate(ordinary[-15 * 480 :]):
        at = QUAKE - timedelta(days=7) + timedelta(seconds=180 * number)
        posts.append({"id": f"quiet-{number}", "text": row["text"], "created_at": f"{at:%Y-%m-%dT%H:%M:%SZ}"})
    posts.sort(key=lambda post: post["created_at"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "posts.jsonl").write_text("".join(json.dumps(post) + "\n" for post in posts))
        arguments = (
            "run --fast --task crisis --state state --input posts.jsonl --signals signals.jsonl --port 0"
        )
        subprocess.run(
            [sys.executable, "-m", "monitor", *arguments.split()],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        signals = [json.loads(line) for line in (folder / "signals.jsonl").read_text().splitlines()]
        disasters = Atlas(State(folder / "state"), SignalSettings()).disasters(
            start=QUAKE.timestamp() - 7 * 86_400
        )
    return [f"{signal['at']} {describe(signal)}" for signal in signals] + [
        f"{each['term']} at {each.get('name')}: {each['reports']} reports; "
        + ", ".join(f"{toll['text']} at {toll['at']}" for toll in each["toll"])
        for each in disasters
    ]
