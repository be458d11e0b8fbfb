"""Events as messages to a Slack incoming webhook."""

import html
from typing import Any

from monitor.delivery.events import Event
from monitor.delivery.lines import describe_retraction, describe_signal
from monitor.delivery.output import describe_evidence, describe_facts, printable
from monitor.delivery.webhook import Webhook

_LONGEST_POST = 3000


class Slack(Webhook):
    """Plain text, one message a second. A post can mention nobody, and its links are not previewed."""

    name = "Slack"
    gap_seconds = 1

    def body(self, event: Event) -> dict[str, Any]:
        item = event.body
        if event.kind == "signal":
            lines = [f"Signal in {describe_signal(item)}"]
        elif event.kind == "retraction":
            lines = [describe_retraction(item)]
        else:
            why = "; ".join([describe_evidence(item), *describe_facts(item)])
            post = item["post"]["text"]
            post = post if len(post) <= _LONGEST_POST else post[:_LONGEST_POST] + "…"
            serious = ", serious" if item.get("serious") else ""
            lines = [f"{item['task']} {item['score']:.2f}{serious}: {why}", post, f"alert {item['id']}"]
        text = html.escape("\n".join(map(printable, lines)), quote=False)
        return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}
