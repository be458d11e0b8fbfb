"""The rules that tell X's filtered stream which posts to send."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from monitor.errors import UserError
from monitor.posts.languages import language_of
from monitor.settings.sources import XSettings

TAG = "codecomp-monitor"
# The values that X documents for `lang:`.
_CODES = (  # noqa: SIM905
    "am ar bg bn bo bs ca ckb cs cy da de dv el en es et eu fa fi fr gu hi hi-Latn hr ht hu hy in is it iw "
    "ja ka km kn ko lo lt lv ml mr my ne nl no or pa pl ps pt ro ru sd si sk sl sr sv ta te th tl tr ug uk "
    "ur vi zh-CN zh-TW"
).split()


def make_rules(keywords: Mapping[str, Collection[str]], settings: XSettings) -> list[str]:
    """Rules that between them match every keyword in its languages, each within the length limit.

    X charges for each post, so German "Gift" must not fetch English ones. Keywords are quoted, so none is
    read as an operator. Raises UserError if they do not fit X's limits.
    """
    by_languages: dict[frozenset[str], set[str]] = defaultdict(set)
    for word, languages in keywords.items():
        plain = " ".join(word.lower().replace('"', " ").replace("\\", " ").split())
        by_languages[frozenset(() if "lang:" in settings.operators else languages)].add(plain)
    rules = [
        rule
        for languages in sorted(by_languages, key=sorted)
        for rule in _rules(
            by_languages[languages], f"{_in_languages(languages)} {settings.operators}", settings
        )
    ]
    if not rules:
        raise UserError("X sends only posts that match a keyword, and the tasks have none. Add keywords.")
    if len(rules) > settings.max_rules:
        raise UserError(
            f"The keywords need {len(rules)} X rules, and sources.x.max_rules is {settings.max_rules}. "
            "Run fewer tasks or languages, or raise it if your plan allows."
        )
    return rules


def _rules(words: Iterable[str], ending: str, settings: XSettings) -> list[str]:
    ending = ending.strip()
    room = settings.max_rule_length - len(f"() {ending}")
    groups: list[str] = []
    for phrase in (f'"{word}"' for word in sorted(words) if any(map(str.isalnum, word))):
        if len(phrase) > room:
            raise UserError(f"The keyword {phrase[:40]}… is too long for an X rule. Shorten it.")
        if groups and len(joined := f"{groups[-1]} OR {phrase}") <= room:
            groups[-1] = joined
        else:
            groups.append(phrase)
    return [f"({group}) {ending}".strip() for group in groups]


def _in_languages(languages: Collection[str]) -> str:
    """The operators that keep to the languages. None if X cannot tell one of them, or it would be lost."""
    codes = [[code for code in _CODES if language_of(code) == language] for language in sorted(languages)]
    operators = [f"lang:{code}" for spellings in codes for code in spellings] if all(codes) else []
    return f"({' OR '.join(operators)})" if len(operators) > 1 else "".join(operators)


async def install_rules(rules: Sequence[str], request: Callable[..., Awaitable[Any]]) -> None:
    """Make the rules under our tag equal `rules`; others stay. Raises UserError if X rejects any."""
    present: list[dict[str, str]] = []
    query: dict[str, str] | None = {}
    while query is not None:
        page = await request("GET", params=query)
        present += page.get("data") or []
        token = (page.get("meta") or {}).get("next_token")
        query = {"pagination_token": token} if token else None
    if stale := [rule["id"] for rule in present if rule.get("tag") == TAG and rule["value"] not in rules]:
        await request("POST", json={"delete": {"ids": stale}})
    values = {rule["value"] for rule in present}
    if missing := [{"value": rule, "tag": TAG} for rule in rules if rule not in values]:
        answer = await request("POST", json={"add": missing})
        if titles := {str(error.get("title"))[:60] for error in answer.get("errors") or []} - {
            "DuplicateRule"
        }:
            raise UserError(
                f"X rejected the rules: {sorted(titles)}. Check sources.x.operators, and set "
                "sources.x.max_rules and max_rule_length to your plan's limits."
            )
