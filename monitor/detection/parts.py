"""Many texts, or very long ones, in parts that each take little time and memory."""

from collections.abc import Iterable, Iterator

PART_CHARACTERS = 100_000


def in_parts(texts: Iterable[str], characters: int = PART_CHARACTERS) -> Iterator[list[str]]:
    """In order. Only a part of one text is longer than `characters`."""
    part, size = list[str](), 0
    for text in texts:
        if part and size + len(text) > characters:
            yield part
            part, size = [], 0
        part.append(text)
        size += len(text)
    if part:
        yield part
