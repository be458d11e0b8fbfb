import pytest

from monitor.errors import UserError
from monitor.posts.post import Post
from monitor.privacy.forget import forget
from monitor.settings import load_settings

POST = Post("1", "I have the flu, zebra", author="annabel", source="bluesky")


@pytest.mark.parametrize("arguments", [["1"], ["--author", "@Annabel"]])
def test_the_command_erases_beside_a_running_daemon_which_then_retracts(privacy, monitor, arguments):
    privacy.feed(POST)
    (result,) = monitor("forget", *arguments, module="monitor").finish().printed()
    assert result == {"removed": {"alerts": 1}, "sent_to_workers": False}
    assert b"zebra" not in privacy.disk()
    privacy.feed(POST)
    assert privacy.texts() == []
    assert [each["reason"] for each in privacy.published("retractions")] == ["forgotten"]


def test_a_source_narrows_what_is_forgotten(privacy):
    privacy.feed(POST)
    assert not forget(privacy.settings, ["1"], ["annabel"], "x") and privacy.texts() == [POST.text]


def test_a_folder_that_holds_no_state_is_not_taken_for_success(tmp_path):
    with pytest.raises(UserError, match="--state"):
        forget(load_settings(state=tmp_path / "typo"), ["1"], [], None)


def test_an_author_is_not_sought_without_the_daemons_key(start, topics, tmp_path):
    start(author_key="0123456789abcdef").feed(POST)
    for settings in (
        load_settings(state=tmp_path / "state"),
        topics.settings.model_copy(update={"state": tmp_path}),
    ):
        with pytest.raises(UserError, match="author_key"):
            forget(settings, [], ["annabel"], None)
