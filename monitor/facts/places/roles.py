"""What the words before a name say about it: that something is there, or that someone has left it."""

import re
from enum import Enum, auto

_WINDOW = 70
_THE = r" (?:the |central |downtown |rural |(?:north|south)?(?:east|west)?(?:ern)? )*#?$"
_AT = r"(?:in|at|near|around|across|outside|throughout|off|en|em|à|na|dans|bei)"
_KIN = (
    r"(?:mum|mom|mother|dad|father|parents|sister|brother|son|daughter|wife|husband|aunt|uncle|cousin|niece|nephew"
    r"|grand\w+|nan|family|friend|boyfriend|girlfriend|partner|colleague|coworker|kid|child(?:ren)?)s?"
)


class Role(Enum):
    NAMED = auto()  # "Denver flu season"
    THERE = auto()  # "in Denver"
    SOMEONE_THERE = auto()  # "my mum in Denver"
    VISITED = auto()  # "caught it in Denver", "my trip to Denver"
    SOURCE = auto()  # "back from Denver", "aid from Denver"


_CUES = {
    Role.THERE: r"\b(?:(?:km|mi|miles?|kilomet\w+) (?:\w+ ){0,2}(?:from|of)|(?:north|south)?(?:east|west) of"
    r"|(?:north|south|coast|city|town|village|state|province|island|parts?) of|reporting from|live from"
    r"|hits?|strikes?|struck|shakes?|shook|rocks?|rocked|batters?|(?:moved|got|back|home) to)",
    Role.NAMED: r"\b(?:(?:flew|came|drove|flown|come) to|(?:am|i'?m|i’m|greetings|hello|hi) from)",
    Role.SOMEONE_THERE: rf"\b{_KIN} (?:who )?(?:lives? |is |living )?(?:over |back |down |up )?in",
    Role.VISITED: rf"\b(?:to|for|visited|left|leaving|missed|missing|cancel+ed|visit"
    rf"|(?:(?:was|were|been)|(?:caught|contracted|picked up|picked \w+ up)(?: \w+){{0,3}}) {_AT})",
    Role.SOURCE: r"\b(?:from|desde|aus)",
}
_PATTERNS = [(role, re.compile(cue + _THE)) for role, cue in (*_CUES.items(), (Role.THERE, rf"\b{_AT}"))]


def role_of(text: str, start: int) -> Role:
    before = text[max(0, start - _WINDOW) : start].lower()
    return next((role for role, pattern in _PATTERNS if pattern.search(before)), Role.NAMED)
