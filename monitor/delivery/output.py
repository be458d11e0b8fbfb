"""Where alerts are written: JSON Lines in a file or pipe, and readable lines on a terminal."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from mmap import mmap
from pathlib import Path
from typing import Any

import msgspec
from rich.console import Console
from rich.text import Text

from monitor.delivery.appender import Appender
from monitor.errors import StorageError

Item = Mapping[str, Any]

# Control characters, line separators, and the marks that make a terminal reorder text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# JSON may hold these bare, but some readers end a line at them, and a terminal down the pipe would obey them.
_BARE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
# Each is the only positive class of its task, so it says no more than the task's name.
_SOLE_CLASSES = ("positive", "health_mention", "symptom_report", "adverse_reaction", "casualty_report")


def printable(text: str) -> str:
    """The text on one line, with a space for each character that a terminal would act on."""
    return _UNSAFE.sub(" ", text)


def render_alert(alert: Item) -> Text:
    """The task, the score and the post, with the keyword in yellow, the person in cyan and facts in blue."""
    post = Text(printable(alert["post"]["text"]))
    for fact in alert.get("facts", ()):
        post.stylize("bold blue", fact["start"], fact["end"])
    for evidence in alert["evidence"]:
        colour = "cyan" if evidence["concept"] == "person" else "yellow"
        post.stylize(f"bold underline {colour}", evidence["start"], evidence["end"])
    why = describe_evidence(alert) + (", serious" if alert.get("serious") else "")
    why = "; ".join([why, *describe_facts(alert)])
    task = (f"{printable(alert['task']):<7}", "bold magenta")
    return Text.assemble(task, (f" {alert['score']:.2f}  ", "green"), post, (f"  ({printable(why)})", "dim"))


def describe_evidence(alert: Item) -> str:
    """Such as "flu + my son". A class that adds to the task's name leads: "possible intake: I + aspirin"."""
    words = " + ".join(each.get("term") or each["text"] or "the author" for each in alert["evidence"])
    if (label := alert.get("label", "")) in (alert["task"], *_SOLE_CLASSES):
        return words
    return ": ".join(filter(None, [label.replace("_", " "), words]))


def describe_facts(alert: Item) -> list[str]:
    """What the facts and the place add to the evidence: "12 dead", "rash from naproxen", "Lima, PE"."""
    facts = alert.get("facts", ())
    told = {each.get("term") for each in alert["evidence"]}
    blamed = {at for each in facts if each["kind"] == "reaction" for at in range(each["start"], each["end"])}
    phrases = []
    for fact in facts:
        name = fact.get("term", fact["text"])
        if fact["kind"] == "toll":
            phrases.append(f"{fact['count']:,} {fact['of']}")
        elif fact["kind"] == "reaction" and "drug" in fact:
            phrases.append(f"{name} from {fact['drug']}")
        elif name not in told and (
            fact["kind"] == "reaction"
            or (fact["kind"] == "symptom" and blamed.isdisjoint(range(fact["start"], fact["end"])))
        ):
            phrases.append(name)
    if place := alert.get("place"):
        phrases.append(f"{place['name']}, {place.get('region', place['country'])}")
    return list(dict.fromkeys(phrases))


class Output:
    """Opens and fails as an `Appender` does. Each call is one write, so two processes can share a file."""

    def __init__(
        self, path: Path, *, afresh: bool = False, render: Callable[[Item], Text] = render_alert
    ) -> None:
        self._file = Appender(path, afresh=afresh)
        self._render = render
        with self._file.explaining():
            self._end_last_line()
        terminal = os.isatty(self._file.descriptor)
        self._console = Console(force_terminal=True, soft_wrap=True) if terminal else None

    def write(self, items: Sequence[Item]) -> None:
        if self._console:
            with self._console.capture() as lines:
                self._console.print(*map(self._render, items), sep="\n")
            data = lines.get().encode()
        else:
            encoded = msgspec.json.Encoder().encode_lines(items).decode()
            data = _BARE_IN_JSON.sub(lambda bare: f"\\u{ord(bare[0]):04x}", encoded).encode()
        try:
            self._file.write(data)
        except StorageError:
            with suppress(OSError):
                self._end_last_line()
            raise

    def _end_last_line(self) -> None:
        """Removes the half of a JSON line that a kill or a full disk left. Any other line is kept."""
        path, descriptor = self._file.path, self._file.descriptor
        if self._file.is_standard or not path.is_file() or not path.stat().st_size:
            return
        with path.open("r+b") as file, mmap(file.fileno(), 0) as content:
            start = content.rfind(b"\n") + 1
            last = content[start:]
        if last.startswith(b"{") and not _is_json(last):
            os.ftruncate(descriptor, start)
        elif last:
            os.write(descriptor, b"\n")


def _is_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return False
    return True
