"""JSON Lines, JSON documents and Twitter's tweets.js, a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator

from monitor.posts.columns import Columns
from monitor.posts.fields import BadMessage, Fields
from monitor.posts.messages import decode, unreadable
from monitor.posts.post import Unreadable
from monitor.posts.record import (
    MAX_RECORD_LENGTH,
    PIECE_LENGTH,
    WRONG_ENCODING,
    BadFile,
    Record,
    raw_bytes,
    whole_lines,
)
from monitor.posts.wrappers import opening, unwrapped

_ASSIGNMENT = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")
_LIST_START = re.compile(r'\s*\[\s*(?:[{"\]]|$)')
_FILLER = re.compile(r"[\s,;]*")


def is_object(line: str) -> bool:
    """Whether the line is a whole JSON object from its first character to its last."""
    try:
        return line.startswith("{") and decode(raw_bytes(line)) is not None
    except BadMessage:
        return False


def is_document(head: list[str]) -> bool:
    """Whether these lines begin JSON that is not one object a line. A bad first line does not decide."""
    lines = [line.rstrip() for line in head if line.strip()]
    continued = sum(line.endswith("},") or line.startswith(("]", ",")) for line in lines)
    if sum(map(is_object, lines)) > continued:
        return False
    start = "\n".join(lines)
    if _ASSIGNMENT.match(start) or opening(start, Columns()) or _LIST_START.match(start):
        return True
    indented = len(lines) > 1 and lines[1].startswith((" ", "\t"))
    return lines[0].strip() == "{" or (start.lstrip().startswith("{") and indented)


def read_lines(pieces: Iterable[str], columns: Columns) -> Iterator[Record | Unreadable]:
    """A record for each line that is not blank. A bad line is one Unreadable."""
    for number, line in enumerate(whole_lines(pieces), 1):
        if not line.isspace():
            yield from read_object(line.rstrip("\r\n"), f"line {number}", columns)


def read_object(
    text: str, position: str, columns: Columns, around: Fields | None = None
) -> Iterator[Record | Unreadable]:
    """The object's record, or one for each item if it only wraps a list of posts."""
    raw = raw_bytes(text)
    try:
        if len(text) > MAX_RECORD_LENGTH:
            raise BadMessage("too_large", f"the record is longer than {MAX_RECORD_LENGTH:,} characters")
        fields = decode(raw)
    except BadMessage as error:
        if error.reason == "bad_encoding":
            error = BadMessage(error.reason, f"it {WRONG_ENCODING}")
        yield unreadable(error, position, raw)
        return
    yield from unwrapped(Record(fields | around if around else fields, position, raw), columns)


def read_document(pieces: Iterator[str], columns: Columns) -> Iterator[Record | Unreadable]:
    """A record for each item of a list, and for each object outside one.

    Raises BadFile where the syntax breaks, since nothing marks where the next item begins.
    """
    scanner = _Scanner(pieces)
    scanner.peek()
    scanner.skip(_ASSIGNMENT)
    number = 0
    in_list = False
    around = scanner.enter_wrapper(columns)
    while character := scanner.peek():
        if not in_list and character == "[":
            in_list = True
            scanner.advance(1)
        elif in_list and character == "]":
            in_list = False
            scanner.advance(1)
            if around is not None:
                scanner.finish_object()
                around = scanner.enter_wrapper(columns)
        else:
            number += 1
            position = f"item {number} (line {scanner.line})"
            text = scanner.value()
            text = f'{{"text": {text}}}' if character == '"' else text
            yield from read_object(text, position, columns, around)
    if in_list:
        raise BadFile(f"the JSON list is cut short at line {scanner.line}. Copy or export the file again")


class _Scanner:
    """Finds where each JSON value ends, holding little more than that value."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._at = 0
        self._decoder = json.JSONDecoder(strict=False, parse_int=str)
        self.line = 1

    def peek(self) -> str:
        """The next character that is not a separator, or "" at the end."""
        while self.skip(_FILLER) and self._at == len(self._text) and self._fill():
            pass
        return self._text[self._at : self._at + 1]

    def skip(self, pattern: re.Pattern[str]) -> bool:
        if match := pattern.match(self._text, self._at):
            self.advance(match.end() - self._at)
        return match is not None

    def advance(self, length: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + length)
        self._at += length

    def value(self) -> str:
        while True:
            try:
                end = self._decoder.raw_decode(self._text, self._at)[1]
            except RecursionError:
                raise BadFile(f"the JSON at line {self.line} is nested too deeply") from None
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._at, error.pos)
                if len(self._text) - self._at > MAX_RECORD_LENGTH or not self._fill():
                    raise BadFile(
                        f"the JSON is broken, cut short or over {MAX_RECORD_LENGTH:,} characters an item at "
                        f"line {line} ({error.msg.removesuffix(' at')}). Mend it, or write one post a line"
                    ) from None
            else:
                text = self._text[self._at : end]
                self.advance(len(text))
                return text

    def enter_wrapper(self, columns: Columns) -> Fields | None:
        """Moves to the list that the next object wraps, however long it is, and returns what is around it."""
        if self.peek() != "{" or not (found := opening(self._text[self._at :], columns)):
            return None
        self.advance(found[0])
        return found[1]

    def finish_object(self) -> None:
        """Pass over the keys that follow a wrapped list."""
        self._text, self._at = '{"": 0' + self._text[self._at :], 0
        self.value()

    def _fill(self) -> bool:
        """Double what is held, but stop at a line that closes a value: a live pipe may have no more yet."""
        parts, size = [self._text[self._at :]], 0
        for piece in self._pieces:
            parts.append(piece)
            size += len(piece)
            small = len(parts[0]) < PIECE_LENGTH
            if size >= max(len(parts[0]), PIECE_LENGTH) or (small and piece.startswith(("}", "]"))):
                break
        self._text, self._at = "".join(parts), 0
        return size > 0
