"""`monitor dead-letters`: the messages that were set aside."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from monitor.cli.options import Broker, Config, State, set_up
from monitor.errors import UserError

if TYPE_CHECKING:
    from monitor.posts.post import Deletion, Post
    from monitor.settings import Settings

app = typer.Typer(
    no_args_is_help=True, help="List the messages that were set aside as unusable, or try them again."
)

Reason = Annotated[
    str | None, typer.Option(metavar="CODE", help="Take only those with this reason, such as `bad_json`.")
]


@app.command("list")
def list_letters(
    reason: Reason = None, config: Config = None, state: State = None, broker: Broker = None
) -> None:
    """Print the record of each message that was set aside, as a line of JSON, oldest first."""
    for letter in _letters(set_up(config, state=state, broker=broker), reason):
        print(json.dumps(letter))


@app.command()
def replay(reason: Reason = None, config: Config = None, state: State = None, broker: Broker = None) -> None:
    """Send the messages that can now be read to Kafka again, and count the rest.

    With no broker, it prints them for `monitor run --input -`. It removes none, so a second replay sends them
    again.
    """
    from monitor.kafka.clients import publisher
    from monitor.kafka.dead_letters import recover
    from monitor.kafka.records import post_record
    from monitor.kafka.topics import POSTS

    settings = set_up(config, state=state, broker=broker)
    readable: Counter[bool] = Counter()

    def recovered() -> Iterator["Post | Deletion"]:
        for letter in _letters(settings, reason):
            found = recover(letter)
            readable[bool(found)] += 1
            yield from found

    messages = recovered()
    if settings.broker:
        with publisher(settings, [POSTS]) as send:
            while some := list(islice(messages, settings.daemon.batch_size)):
                send(map(post_record, some))
    else:
        for message in messages:
            print(json.dumps(json.loads(message.to_json())))
    print(f"Replayed {readable[True]}; {readable[False]} are still unreadable.", file=sys.stderr)


def _letters(settings: "Settings", reason: str | None) -> Iterator[dict[str, Any]]:
    from monitor.kafka.dead_letters import ALL_REASONS, read_letters

    if reason and reason not in ALL_REASONS:
        raise UserError(f"There is no reason {reason!r}. Choose one of {', '.join(ALL_REASONS)}.")
    return (letter for letter in read_letters(settings) if reason in (None, letter["reason"]))
