"""The alert: a positive result with its post, in the form that monitor/data/alert.schema.json describes."""

import json
import re
import uuid
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from monitor.concepts.lexicon import syndromes_of
from monitor.detection.result import Result
from monitor.posts.links import link_to
from monitor.posts.post import Post

Alert = dict[str, Any]

# Consumers store ids, so neither this nor the way an id is derived may ever change.
_NAMESPACE = uuid.UUID("6f0c5d0e-3b1a-4c59-9d57-0a8e2f4b7c11")
_OF_THE_POST = ("id", "source", "text", "created_at", "url", "lang")


def alert_id(task: str, post_id: str, source: str | None) -> str:
    """The same whenever this task sees this post. Networks number their posts apart, so the source counts."""
    return str(uuid.uuid5(_NAMESPACE, json.dumps([task, source, post_id])))


def make_alert(post: Post, result: Result) -> Alert:
    """The alert, detected now. It leaves out the author, the profile and the post's own coordinates."""
    fields = replace(post, url=link_to(post), lang=result.language).to_dict()
    return {
        "id": alert_id(result.task, post.id, post.source),
        "task": result.task,
        "label": result.label,
        "score": result.score,
        "post": {name: fields[name] for name in _OF_THE_POST if name in fields},
        "evidence": [evidence.to_json() for evidence in result.evidence],
        **result.details,
        "views": dict(result.views),
        "model": result.model,
        "detected_at": timestamp(),
    }


def terms_of(alert: Alert) -> list[str]:
    """What a filter finds it by: its terms, a combination drug's parts, and a symptom's syndromes."""
    terms = []
    for each in alert["evidence"]:
        if term := each.get("term"):
            terms.append(term)
            if each["concept"] == "drug" and " with " in term:
                terms += re.split(" with | and ", term)
            elif each["concept"] == "symptom":
                terms += syndromes_of(term)
    return terms


def timestamp() -> str:
    """Now, in UTC, as messages spell it: 2026-01-05T10:00:01.250Z."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
