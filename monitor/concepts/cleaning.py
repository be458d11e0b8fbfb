"""Rewriting a post for the encoder while following where each mention goes."""

import html
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from monitor.concepts.lettering import to_plain_letters
from monitor.concepts.markup import find_markup, is_hump
from monitor.concepts.mention import Mention

Span = tuple[int, int]

_REPOST = re.compile(r"\s*+(?:RT\b[\s:]*+(?=\S)|rt\s*+(?=@))")
_IS = re.compile(r"is\b", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^(?:>|&gt;)++(?P<gap> ).*+(?P<end>\n)?", re.MULTILINE)
_OWN_LINE = re.compile(r"^(?!>|&gt;)[^\w\n]*+\w", re.MULTILINE)
_RUN_GAP = re.compile(r"[\s,]*+")
_STAND_INS = {"link": "link", "handle": "@user"}
_QUOTES = str.maketrans("‘’‚ʼ´`“”„", "''''''\"\"\"")
_BLANK = r"\s\x00-\x1f\x7f-\x9f\u200b\ud800-\udfff\ufffd"
_UNSEEN = r"\xad\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_NOISE = re.compile(
    rf"(?P<blank>(?! [^{_BLANK}{_UNSEEN}])[{_BLANK}{_UNSEEN}]++)"
    # Digits are spared: 10000 is not 1000.
    rf"|(?P<repeated>[^\d{_BLANK}{_UNSEEN}])(?:[{_UNSEEN}]?+(?P=repeated)){{3,}}+"
)
_ONLY_UNSEEN = re.compile(rf"[{_UNSEEN}]+")


class _Draft:
    """A text under edit: one cell for each original character, holding what that character has become."""

    def __init__(self, text: str) -> None:
        self.cells = list(text)
        self._starts = list(range(len(text)))
        self._ends = list(range(1, len(text) + 1))

    def replace(self, start: int, end: int, new: str) -> None:
        """Replace a stretch. A span that touches it then covers all of the new text."""
        size = end - start
        self.cells[start:end] = [new] + [""] * (size - 1)
        self._starts[start:end] = [start] * size
        self._ends[start:end] = [end] * size

    def widen(self, start: int, end: int) -> Span:
        return (self._starts[start], self._ends[end - 1]) if start < end else (start, end)


def clean(text: str, mentions: Sequence[Mention], masks: Mapping[str, str]) -> tuple[str, list[Span]]:
    """The cleaned text and each mention's span in it, which is empty only if the text is."""
    text, mentions = to_plain_letters(text, mentions)
    draft = _Draft(text)
    _enclose_quoted_lines(text, draft)
    _rewrite_markup(text, draft)
    for mention in mentions:
        if mention.implied and _IS.match(text, mention.start):
            draft.replace(mention.start, mention.start + 2, "")
    _mask(draft, mentions, masks)
    return _tidy(*_insert_subjects(draft, mentions, masks))


def _enclose_quoted_lines(text: str, draft: _Draft) -> None:
    """The encoder sees no line breaks, so tags show it where a reply's "> " quotation ends.

    Quotation marks would not do: they often hold what somebody has just told the writer, which is a report.
    """
    if _OWN_LINE.search(text):  # A post with ">" before every line tells the writer's own story.
        for line in _QUOTED_LINE.finditer(text):
            draft.cells[line.start("gap")] = " [quote] "
            if line["end"]:
                draft.cells[line.start("end")] = " [/quote] "


def _rewrite_markup(text: str, draft: _Draft) -> None:
    if repost := _REPOST.match(text):
        draft.replace(0, repost.end(), "")
    runs: list[tuple[str, int, int]] = []
    for found in find_markup(text):
        kind, (start, end) = found.lastgroup or "", found.span()
        if kind == "entity":
            draft.replace(start, end, html.unescape(re.sub("&(?:amp;)+", "&", found[0])))
        elif kind == "hashtag":
            draft.cells[start] = " " if text[start - 1 : start].isalnum() else ""
            for at in range(start + 1, end):
                if text[at] == "_":
                    draft.cells[at] = " "
                elif is_hump(text, at):
                    draft.cells[at] = " " + text[at]
        elif runs and runs[-1][0] == kind and _RUN_GAP.fullmatch(text, runs[-1][2], start):
            runs[-1] = (kind, runs[-1][1], end)
        else:
            runs.append((kind, start, end))
    for kind, start, end in runs:
        draft.replace(start, end, _set_apart(draft, start, end, _STAND_INS[kind]))


def _mask(draft: _Draft, mentions: Sequence[Mention], masks: Mapping[str, str]) -> None:
    merged: list[tuple[int, int, str]] = []
    for start, end, mask in sorted(
        (*draft.widen(mention.start, mention.end), masks[mention.concept])
        for mention in mentions
        if mention.concept in masks and mention.start < mention.end
    ):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
        else:
            merged.append((start, end, mask))
    for start, end, mask in merged:
        draft.replace(start, end, _set_apart(draft, start, end, mask))


def _set_apart(draft: _Draft, start: int, end: int, word: str) -> str:
    """The word, with a space on each side where it would run into its neighbour."""
    before = start > 0 and draft.cells[draft.widen(start - 1, start)[0]][-1:].isalnum()
    after = end < len(draft.cells) and draft.cells[end][:1].isalnum()
    return " " * before + word + " " * after


def _insert_subjects(
    draft: _Draft, mentions: Sequence[Mention], masks: Mapping[str, str]
) -> tuple[str, list[Span]]:
    """Join the draft with its implied subjects. The span of "i am" is "i", as that of "I'm" is "I"."""
    cells = [*draft.cells, ""]
    subjects: dict[int, tuple[int, int]] = {}  # The lengths of the subject and of all that was inserted.
    for mention in mentions:
        if mention.implied and mention.start not in subjects:
            subject, _, verb = mention.implied.partition(" ")
            subject = masks.get(mention.concept, subject)
            inserted = f"{subject} {verb} " if verb else f"{subject} "
            cells[mention.start] = inserted + cells[mention.start]
            subjects[mention.start] = (len(subject), len(inserted))
    offsets = [0, *accumulate(map(len, cells))]
    spans = []
    for mention in mentions:
        start, end = draft.widen(mention.start, mention.end)
        subject_length, inserted_length = subjects.get(start, (0, 0))
        if mention.implied:
            spans.append((offsets[start], offsets[start] + subject_length))
        else:
            spans.append((offsets[start] + inserted_length, offsets[end]))
    return "".join(cells), spans


def _tidy(text: str, spans: list[Span]) -> tuple[str, list[Span]]:
    """Straighten quotes, cut repeats, and leave single spaces in place of blanks and control characters."""
    text = text.translate(_QUOTES)
    if noise := list(_NOISE.finditer(text)):
        draft = _Draft(text)
        for found in noise:
            blank = "" if _ONLY_UNSEEN.fullmatch(found[0]) else " "
            draft.replace(*found.span(), blank if found["blank"] else found["repeated"] * 3)
        offsets = [0, *accumulate(map(len, draft.cells))]
        spans = [(offsets[start], offsets[end]) for start, end in (draft.widen(*span) for span in spans)]
        text = "".join(draft.cells)
    shift = text.startswith(" ")
    text = text.strip(" ")
    return text, [_trim(text, start - shift, end - shift) for start, end in spans]


def _trim(text: str, start: int, end: int) -> Span:
    """A span without spaces at its edges. One whose text was cleaned away takes the next character."""
    if not text:
        return 0, 0
    if 0 <= start < end <= len(text) and " " not in (text[start], text[end - 1]):
        return start, end
    start = min(max(start, 0), len(text) - 1)
    start += text[start] == " "
    end = min(max(end, start + 1), len(text))
    return start, end - (text[end - 1] == " ")
