"""`monitor forget`: remove a post, or all that is stored of an author."""

import json
import sys
from typing import Annotated

import typer

from monitor.cli.options import Broker, Config, State, set_up
from monitor.errors import UserError


def forget(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[POST_ID]...", help="The ids of the posts to erase.")
    ] = None,
    posts: Annotated[
        list[str] | None,
        typer.Option("--post", metavar="ID", help="Another way to give a post's id. It may be repeated."),
    ] = None,
    authors: Annotated[
        list[str] | None,
        typer.Option(
            "--author",
            metavar="NAME",
            help="Erase all of this author's posts: a DID on Bluesky, the `acct` on Mastodon, the numeric "
            "id on X, or else the post's `author`. Case and a leading @ do not matter. It may be "
            "repeated.",
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Erase only from this network, such as `bluesky`.")
    ] = None,
    config: Config = None,
    state: State = None,
    broker: Broker = None,
) -> None:
    """Erase posts or authors from all that is stored, and retract their alerts.

    It erases from its own state folder at once, and prints what it removed there. With a broker it also tells
    the workers. For `privacy.retention_days`, a forgotten author's new posts raise nothing either. Give it
    the same settings as `monitor run`, because under another author key it finds nothing.
    """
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
