"""What spreadsheets, and the people who fill them in, write in the shipped languages."""

from monitor.language_folders import read_entries, shipped_languages


def _meanings(kind: str) -> dict[str, str]:
    """What each word on the lines `KIND MEANING: word, word` of a language's tables.txt means."""
    return {
        word: head.partition(" ")[2]
        for language in shipped_languages()
        for head, words in read_entries("tables", language).items()
        if head.partition(" ")[0] == kind
        for word in words
    }


# The role of a column, a language's tag, and the English for a word of a date.
COLUMNS, LANGUAGES, IN_DATES = map(_meanings, ("column", "language", "date"))
YES, NO = (
    tuple(word for word, means in _meanings("answer").items() if means == each) for each in ("yes", "no")
)
