"""The zipped XML inside a workbook, within limits: a few kilobytes of it can describe gigabytes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLPullParser
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from openpyxl.xml.constants import SHEET_MAIN_NS

from monitor.posts.record import PIECE_LENGTH, BadFile

MAX_UNPACKED_BYTES = 2_000_000_000
# Real workbooks unpack to some tens of times their size. Below the second figure, the ratio does no harm.
MAX_RATIO, HARMLESS_BYTES = 100, 16_000_000
# For a part that is held whole, such as the styles. Excel itself allows 65,490 of those.
MAX_PART_BYTES, MAX_PART_TAGS = 32_000_000, 500_000
MAX_ITEM_BYTES = 4_000_000
MAX_DEPTH = 50


def refusal(cause: str) -> BadFile:
    return BadFile(f"{cause}. Save its sheets as CSV")


class Parts(ZipFile):
    """A workbook's archive. It and its methods raise BadFile past a limit."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in self.infolist()):
            raise BadZipFile  # The other methods are unpacked with no bound.
        unpacked = sum(part.file_size for part in self.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise refusal(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes")
        if unpacked > max(HARMLESS_BYTES, MAX_RATIO * sum(part.compress_size for part in self.infolist())):
            raise refusal(f"the workbook unpacks to over {MAX_RATIO} times its size")

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """A whole part. openpyxl reads through this, and makes an object of every tag."""
        xml = bytearray()
        tags = 0
        for piece in self._pieces(name):
            xml += piece
            tags += piece.count(b"<")
            if len(xml) > MAX_PART_BYTES or tags > MAX_PART_TAGS:
                raise refusal(f"the workbook's part {name[-60:]!r} is too large")
        return bytes(xml)

    def items(self, name: str, container: str, item: str) -> Iterator[Element]:
        """A part's `item` elements up to the end of its `container`. Each is let go at the next."""
        container, item = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in (container, item))
        parser: Any = XMLPullParser(("start", "end"))
        ancestors: list[Element] = []
        held = 0
        for piece in self._pieces(name):
            if (held := held + len(piece)) > MAX_ITEM_BYTES:
                raise refusal(f"a row or a text of the workbook takes over {MAX_ITEM_BYTES:,} bytes")
            parser.feed(piece)
            for event, node in parser.read_events():
                if event == "start":
                    ancestors.append(node)
                    if len(ancestors) > MAX_DEPTH:
                        raise refusal("the workbook's XML is nested too deeply")
                elif ancestors.pop().tag == container:
                    return
                elif node.tag == item:
                    yield node
                    held = 0
                    for ancestor in ancestors:
                        ancestor.clear()
        parser.close()

    def _pieces(self, name: str) -> Iterator[bytes]:
        with self.open(name) as source:
            piece = source.read(PIECE_LENGTH)
            _refuse_doctype(piece)
            while piece:
                yield piece
                piece = source.read(PIECE_LENGTH)


def _refuse_doctype(head: bytes) -> None:
    """Its entities would multiply the text past every limit. It can stand only before the first element."""

    def refuse(*_: object) -> None:
        raise refusal("the workbook's XML has a DOCTYPE, which no spreadsheet writes")

    elements = []
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda name, _: elements.append(name)
    with suppress(expat.ExpatError):
        parser.Parse(head)
    if not elements:
        raise BadZipFile
