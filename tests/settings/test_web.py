import pytest

from monitor.errors import UserError
from monitor.settings import load_settings

TOKEN = "correct-horse-battery"


def test_the_token_comes_from_the_environment_and_is_not_shown(monkeypatch):
    monkeypatch.setenv("MONITOR_WEB__TOKEN", TOKEN)
    settings = load_settings()
    assert settings.web.read_token() == TOKEN
    assert TOKEN not in repr(settings)


def test_a_token_file_may_have_a_byte_order_mark_and_a_line_end(tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", "utf-8-sig")
    assert load_settings(web={"token_file": tmp_path / "token"}).web.read_token() == TOKEN


def test_an_empty_token_is_none(monkeypatch):
    monkeypatch.setenv("MONITOR_WEB__TOKEN", "")
    assert load_settings().web.read_token() is None


@pytest.mark.parametrize(
    "web",
    [{"token": "hunter2"}, {"token": f"{TOKEN} {TOKEN}"}, {"token": f"é{TOKEN}"}, {"token_file": TOKEN}],
)
def test_an_unfit_token_is_refused_without_being_quoted(web):
    with pytest.raises(UserError, match=r"web\.token") as refusal:
        load_settings(web=web).web.read_token()
    assert next(iter(web.values())) not in str(refusal.value)
