"""Precision and recall of find_people against two public corpora: python benchmarks/people.py DATA_DIR

Names are scored on mentions_btc.jsonl (Derczynski et al. 2016) and pronouns on mentions_ark_pos.jsonl
(Gimpel et al. 2011), token by token. The first 30% of each file's rows are for tuning; the rest is reported.
"""

import argparse
import json
import re
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from monitor.concepts.lexicon import word_classes
from monitor.concepts.people import find_people, person_words

TUNING_SHARE = 0.3
WORDS = word_classes("people")
PRONOUNS = WORDS["pronoun"] | WORDS["contraction"]
# The corpus tags possessives as determiners, along with "the", so they cannot be scored.
POSSESSIVES = {"my", "your", "ur", "his", "her", "our", "their", "yo"}
# It gives these the same tags as personal pronouns.
IMPERSONAL = re.compile(
    r"(it|tis|th?[ai]t|dat|this|dis|th[eo]se|there|here|wh|wat|wut|let|one|all).*|.*thin.?"
)

Row = dict[str, Any]
Judgement = tuple[bool, bool]  # Found, and marked in the corpus.


def found_in(tokens: list[str]) -> list[str]:
    """For each token, the text of the mention that covers it, or ""."""
    text = " ".join(tokens)
    mentions = find_people(text)
    return [
        next((text[one.start : one.end] for one in mentions if one.start <= start < one.end), "")
        for start in accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)
    ]


def names(row: Row) -> Iterator[Judgement]:
    """Handles are left out: all count as people here, and only some do in the corpus."""
    tokens = row["tokens"]
    for token, before, tag, found in zip(tokens, ["", *tokens], row["ner"], found_in(tokens), strict=False):
        if not token.startswith("@") and before != "@":
            word = found.lower()
            is_word = word in PRONOUNS or word in person_words()
            yield bool(found) and not is_word, tag.endswith("PER")


def pronouns(row: Row) -> Iterator[Judgement]:
    for token, tag, found in zip(row["tokens"], row["pos"], found_in(row["tokens"]), strict=True):
        if token.lower() not in POSSESSIVES:
            yield found.lower() in PRONOUNS, tag in ("O", "L") and not IMPERSONAL.fullmatch(token.lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--tuning", action="store_true", help="score the tuning rows instead")
    arguments = parser.parse_args()
    for name, judge in (("mentions_btc", names), ("mentions_ark_pos", pronouns)):
        with (arguments.data_dir / f"{name}.jsonl").open(encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["tokens"]]
        cut = int(len(rows) * TUNING_SHARE)
        rows = rows[:cut] if arguments.tuning else rows[cut:]
        judgements = [judgement for row in rows for judgement in judge(row)]
        right = sum(found and marked for found, marked in judgements)
        precision = right / sum(found for found, _ in judgements)
        recall = right / sum(marked for _, marked in judgements)

        started = time.process_time()
        for row in rows:
            find_people(" ".join(row["tokens"]))
        rate = len(rows) / (time.process_time() - started)
        print(f"{judge.__name__}: precision {precision:.3f}, recall {recall:.3f}; {rate:.0f} posts/s")


if __name__ == "__main__":
    main()
