"""Authors as keyed hashes, and where the key comes from."""

import hmac
import re
import secrets
from dataclasses import replace
from functools import cache, partial

from filelock import FileLock

from monitor.errors import UserError
from monitor.kafka.clients import publish, read_topic
from monitor.kafka.records import Record
from monitor.kafka.topics import AUTHOR_KEY
from monitor.posts.post import Post
from monitor.settings import Settings
from monitor.settings.privacy import MIN_KEY_LENGTH

_HASH = re.compile("hash:[0-9a-f]{32}")
_NO_KEY = (
    "The key that authors were hashed with is not here. Give this command the daemon's --broker, and its "
    "privacy.author_key or author_key_file if it has one."
)


class Authors:
    """The key is the one in the settings; else, with a broker, the one kept there; else the state folder's.

    A missing one is made, if `make_key`. The first use may block on the broker, and raises UserError.
    """

    def __init__(self, settings: Settings, *, make_key: bool = True) -> None:
        self.key = cache(partial(_key, settings, make_key))

    def hash(self, author: str) -> str:
        """As `hash:…`. It ignores case and a leading @, and leaves a hash as it is."""
        if _HASH.fullmatch(author):
            return author
        name = author.strip().removeprefix("@").casefold().encode(errors="replace")
        return "hash:" + hmac.digest(self.key(), name, "sha256")[:16].hex()

    def hidden_in(self, post: Post) -> Post:
        return replace(post, author=self.hash(post.author)) if post.author else post


def _key(settings: Settings, make: bool) -> bytes:
    privacy = settings.privacy
    if privacy.author_key:
        return privacy.author_key.get_secret_value().strip().encode(errors="replace")
    if settings.broker and not privacy.author_key_file:
        return _agreed_key(settings, make)
    path = privacy.author_key_file or settings.state / "author.key"
    try:
        if not (make or path.exists()):
            raise UserError(_NO_KEY)
        if not privacy.author_key_file:
            settings.state.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(settings.state / "state.lock"):
                path.touch(mode=0o600)
                if not path.stat().st_size:
                    path.write_text(secrets.token_hex())
        key = path.read_bytes().strip()
    except OSError as error:
        raise UserError(f"Cannot use the author key {path}: {error.strerror}. Check its rights.") from error
    if len(key) < MIN_KEY_LENGTH:
        raise UserError(f"The key in {path} is too short. Put {MIN_KEY_LENGTH} or more characters there.")
    return key


def _agreed_key(settings: Settings, make: bool) -> bytes:
    """Workers that start together each propose a key, and all take the one that Kafka put first."""
    while not (keys := [record.value for record in read_topic(settings, AUTHOR_KEY) if record.value]):
        if not make:
            raise UserError(_NO_KEY)
        publish(settings, [Record(AUTHOR_KEY, "proposal", secrets.token_hex().encode())])
    return keys[0]
