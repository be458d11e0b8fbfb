"""Peak memory and CPU time of `monitor export`, for a tenth of a million stored alerts and for all of them.

    python -m benchmarks.export FOLDER [FORMAT ...]

Fill the folder first, with `python -m benchmarks.store FOLDER`. The formats are csv, jsonl and xlsx.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# When the first tenth of that folder's posts ends.
TENTH = "2026-01-01T16:48"


def measure(folder: str, output: Path, *options: str) -> str:
    command = [
        sys.executable,
        "-m",
        "monitor",
        "export",
        "--state",
        folder,
        "--output",
        str(output),
        *options,
    ]
    kept = {"MONITOR_PRIVACY__RETENTION_DAYS": "3650"}
    with subprocess.Popen(command, env=os.environ | kept, stderr=subprocess.PIPE) as child:
        alerts = json.loads(child.stderr.readlines()[-1])["rows"]
        used = os.wait4(child.pid, 0)[2]
    return f"{alerts:,} | {used.ru_maxrss / 1024:.0f} | {used.ru_utime + used.ru_stime:.0f}"


def main(folder: str, *forms: str) -> None:
    print("| Format | Alerts | Peak MB | CPU seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for form in forms or ("csv", "jsonl", "xlsx"):
            for options in (("--until", TENTH), ()):
                print(f"| {form} | {measure(folder, Path(scratch, f'a.{form}'), *options)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
