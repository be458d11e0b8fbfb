"""How often a post is taken for another language, and what finding out costs.

    python -m benchmarks.identifying DATA_DIR

A post counts if it holds a keyword of its set's language. The English sets have some foreign posts in them,
so their figures are upper bounds. Settings were chosen on the development part; the rest is reported.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.starters import SETS, is_development
from monitor.concepts.identifying import identify
from monitor.concepts.keywords import PolyglotFinder
from monitor.concepts.lexicon import BUILT_IN, load_lexicon
from monitor.language_folders import BASE_LANGUAGE, shipped_languages

# None where each row says its own.
FOREIGN = {"covid_es": "es", "crisis_es": "es", "flu_fr": "fr", "adr_de_fr": None}


def posts(folder: Path, sets: dict[str, str | None], development: bool) -> list[tuple[str, str]]:
    return [
        (row["text"], language or row["lang"])
        for name, language in sets.items()
        for row in map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines())
        if is_development(row) == development
    ]


def share(wrong: Sequence[bool]) -> str:
    return f"{sum(wrong)} of {len(wrong)} ({sum(wrong) / len(wrong):.2%})"


def microseconds(work: Callable[[str], object], texts: Sequence[str]) -> int:
    started = time.process_time()
    for text in texts:
        work(text)
    return round((time.process_time() - started) / len(texts) * 1e6)


def report(watched: Sequence[str], folder: Path, development: bool) -> None:
    finder = PolyglotFinder({each: {name: load_lexicon(name, each) for name in BUILT_IN} for each in watched})
    english = posts(folder, dict.fromkeys(SETS, BASE_LANGUAGE), development)
    foreign = posts(folder, FOREIGN, development)
    print(f"Watching {', '.join(watched)}")
    for title, given, tags in (("English", english, (None, "es")), ("foreign", foreign, (None, "en"))):
        held = [(text, own, holding) for text, own in given if (holding := list(finder.find(text)))]
        for tag in tags:
            found = [(identify(text, tag, watched, holding), own, holding) for text, own, holding in held]
            lost = [language != own for language, own, holding in found if own in holding]
            misread = [language != own and language in holding for language, own, holding in found]
            print(f"  {title}, tag {tag}: lost {share(lost) if lost else '-'}, misread {share(misread)}")
    traffic = [text for text, _ in posts(folder, {"background": BASE_LANGUAGE}, development)]
    plain = [text for text in traffic if not finder.find(text)]
    telling = microseconds(lambda text: identify(text, None, watched, watched), traffic)
    print(
        f"  {microseconds(finder.find, plain)} µs for a post with no keyword, {telling} µs to tell a language"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--development", action="store_true", help="measure on the development part")
    arguments = parser.parse_args()
    for watched in ([BASE_LANGUAGE], shipped_languages()):
        report(watched, arguments.data, arguments.development)


if __name__ == "__main__":
    main()
