"""Speed of reading a post, and peak memory for a file and for one ten times as long, in each format.

Usage: python benchmarks/files.py [POSTS]
"""

import csv
import gzip
import json
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path

from xlsxwriter import Workbook

from monitor.posts.messages import parse_message

NAMES = ("a.jsonl", "a.jsonl.gz", "a.json", "tweets.js", "a.csv", "a.txt", "a.xlsx")
# VmHWM, unlike ru_maxrss, does not inherit the peak of the process that wrote the files.
READER = """
import pathlib, sys, time
from monitor.posts.files import read_messages
start = time.process_time()
count = sum(hasattr(message, "text") for message in read_messages(pathlib.Path(sys.argv[1])))
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(count, time.process_time() - start, int(peak) / 1024)
"""


def posts(count: int) -> Iterator[dict[str, str]]:
    for number in range(count):
        text = f"Day {number} of this cough, and now my sister has it too. We are staying in with soup."
        yield {"id": str(number), "text": text, "created_at": "2026-01-05T10:00:00Z", "lang": "en"}


def write(path: Path, count: int) -> None:
    if path.suffix == ".xlsx":
        with Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, next(posts(1)))
            for number, post in enumerate(posts(count), 1):
                sheet.write_row(number, 0, post.values())
        return
    with gzip.open(path, "wt") if path.suffix == ".gz" else path.open("w", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, list(next(posts(1))))
            writer.writeheader()
            writer.writerows(posts(count))
        elif path.suffix == ".json":
            file.write(json.dumps(list(posts(count))))
        elif path.suffix == ".js":
            items = [{"tweet": post | {"id_str": post["id"]}} for post in posts(count)]
            file.write("window.YTD.tweets.part0 = " + json.dumps(items, indent=2))
        else:
            file.writelines(
                (post["text"] if path.suffix == ".txt" else json.dumps(post)) + "\n" for post in posts(count)
            )


def measure(path: Path, count: int) -> tuple[float, float]:
    """Posts a second of CPU time, and peak megabytes, in a fresh process."""
    write(path, count)
    output = subprocess.check_output([sys.executable, "-c", READER, path], text=True)
    read, seconds, peak = map(float, output.splitlines()[-1].split())
    if read != count:
        sys.exit(f"{path.name}: read {read:.0f} of {count} posts")
    return count / seconds, peak


def main(count: int) -> None:
    raw = json.dumps(next(posts(1))).encode()
    best = min(timeit.repeat(lambda: parse_message(raw), timer=time.process_time, number=1000, repeat=20))
    print(f"parse_message: {best * 1000:.1f} µs a plain post\n")
    print(f"| File | MB, {count:,} posts | MB, {10 * count:,} posts | Posts/s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in NAMES:
            (_, small), (rate, large) = (measure(Path(folder, name), size) for size in (count, 10 * count))
            print(f"| {name} | {small:.0f} | {large:.0f} | {rate:,.0f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
