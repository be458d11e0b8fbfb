"""What the tagger's recipe knows of a language, from its facts/recipe.txt."""

from dataclasses import dataclass, fields
from functools import cache

from monitor.facts.grammar import Words, read_classes


@dataclass(frozen=True)
class Recipe:
    """Its classes are written as those of a grammar are."""

    # What fills the slots of examples, as it is written
    count: Words
    group_sign: Words  # Between the thousands, in quotation marks.
    home: Words  # The countries whose towns are named most.
    states_of: Words  # The country whose regions are written by their codes.
    country: Words  # Names in this language, if they are not the gazetteer's.
    city: Words
    lead_in: Words  # Puts the name of a medicine into a text.

    # What places are guessed by
    nouns: Words  # "capitalised" if they all are.
    common: Words  # It is no name, though it has a capital.
    storm: Words  # A name after it is no place.

    # What tolls are guessed by
    harm: Words  # A post with none of these letters has no toll.
    between: Words  # It may stand between a count and what those people are.
    are_dead: Words
    are_injured: Words
    are_missing: Words
    kills: Words  # It stands before its count,
    injures: Words
    about: Words  # perhaps with this between them,
    no_noun: Words  # and with this after the count.
    thing: Words  # A count of these is surely no toll.


@cache
def recipe_of(language: str) -> Recipe:
    own = read_classes("facts/recipe", language)
    return Recipe(**{field.name: own[field.name] for field in fields(Recipe)} | own)
