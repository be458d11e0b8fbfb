"""`monitor forget`: remove a post, or all that is stored of an author."""

import json
import sys
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, State, set_up
from monitor.errors import UserError


def forget(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[POST_ID]...", help="Posts' ids.")] = None,
    posts: Annotated[
        list[str] | None, typer.Option("--post", metavar="ID", help="The same as POST_ID; repeatable.")
    ] = None,
    authors: Annotated[
        list[str] | None,
        typer.Option("--author", metavar="NAME", help="As the network names the account; repeatable."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only on this network: bluesky, mastodon, x.")
    ] = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Remove posts or authors from the alerts, the pool and the labels, and retract their alerts."""
    from monitor.privacy.forget import forget

    post_ids = [post_id.strip() for post_id in (*(ids or ()), *(posts or ()))]
    names = [name.strip() for name in authors or ()]
    if not (post_ids or names) or not all([*post_ids, *names]):
        raise UserError("Say what to forget: a post's id, or --author NAME. Neither may be empty.")
    settings = set_up(config, state=state, broker=broker)
    removed = forget(settings, post_ids, names, source.lower() if source else None)
    print(json.dumps({"removed": dict(sorted(removed.items())), "sent_to_workers": bool(settings.broker)}))
    if settings.broker:
        print("Each worker erases its own copy now, or when it next starts.", file=sys.stderr)
    elif not removed:
        print(
            "Nothing matched. An author is a DID on Bluesky, user@server on Mastodon, and a number on X.",
            file=sys.stderr,
        )
