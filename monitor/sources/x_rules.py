"""The rules that tell X's filtered stream which posts to send."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any

from monitor.errors import UserError
from monitor.settings.sources import XSettings

TAG = "codecomp-monitor"


def make_rules(keywords: Iterable[str], settings: XSettings) -> list[str]:
    """Rules that between them match every keyword, each within the length limit.

    Keywords are quoted, so none is read as an operator. Raises UserError if they do not fit X's limits.
    """
    words = {" ".join(word.lower().replace('"', " ").replace("\\", " ").split()) for word in keywords}
    room = settings.max_rule_length - len(f"() {settings.operators}")
    groups: list[str] = []
    for phrase in (f'"{word}"' for word in sorted(words) if any(map(str.isalnum, word))):
        if len(phrase) > room:
            raise UserError(f"The keyword {phrase[:40]}… is too long for an X rule. Shorten it.")
        if groups and len(joined := f"{groups[-1]} OR {phrase}") <= room:
            groups[-1] = joined
        else:
            groups.append(phrase)
    if not groups:
        raise UserError("X sends only posts that match a keyword, and the tasks have none. Add keywords.")
    if len(groups) > settings.max_rules:
        raise UserError(
            f"The keywords need {len(groups)} X rules, and sources.x.max_rules is {settings.max_rules}. "
            "Run fewer tasks, or raise it if your plan allows."
        )
    return [f"({group}) {settings.operators}".strip() for group in groups]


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
