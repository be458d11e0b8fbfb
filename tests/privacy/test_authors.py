from concurrent.futures import ThreadPoolExecutor

import pytest

from monitor.errors import UserError
from monitor.privacy.authors import Authors
from monitor.settings import load_settings


def hasher(state, **privacy):
    return Authors(load_settings(state=state, privacy=privacy)).hash


def test_each_state_folder_makes_a_private_key_and_keeps_it(tmp_path):
    assert hasher(tmp_path / "a")("ann") == hasher(tmp_path / "a")("ann") != hasher(tmp_path / "b")("ann")
    assert (tmp_path / "a" / "author.key").stat().st_mode & 0o077 == 0


def test_a_key_gives_the_same_hash_in_every_release_from_a_variable_or_a_file(tmp_path):
    (tmp_path / "key").write_text("0123456789abcdef\n")
    given = (
        hasher(tmp_path, author_key="0123456789abcdef"),
        hasher(tmp_path, author_key_file=tmp_path / "key"),
    )
    assert {each("ann") for each in given} == {"hash:fb385915a0623c0be3e7b0a7134dbb62"}


def test_spellings_of_a_name_and_its_hash_all_give_that_hash(tmp_path):
    hash_author = hasher(tmp_path)
    assert (
        hash_author("ann") == hash_author(" @Ann") == hash_author(hash_author("ann")) != hash_author("anne")
    )


def test_a_short_key_is_refused(tmp_path):
    (tmp_path / "key").write_text("short")
    with pytest.raises(UserError, match="too short"):
        hasher(tmp_path, author_key_file=tmp_path / "key")("ann")


def test_workers_that_start_together_agree_on_a_key(topics):
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda _: Authors(topics.settings).hash("ann"), range(3)))) == 1
