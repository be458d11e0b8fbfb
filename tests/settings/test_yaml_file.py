import pytest

from monitor.errors import UserError
from monitor.settings import load_settings
from monitor.settings.yaml_file import MAX_BYTES, read_yaml

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}x]\n" for n in range(1, 15))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        "words: [no, 1918, null]",
        "\ufeffwords:\r\n  - no\r\n  - 1918\r\n  -\r\n  - null\r\n",
        "---\nwords\u00a0: [no, '1918', null]  # why\nunset:\nalso: ~\n---\n",
        "words: [no, 1918, null]".encode("utf-16"),
        "<<: {words: [no, 1918, null]}",
    ],
)
def test_words_stay_words_however_the_file_is_typed(saved, content):
    assert read_yaml(saved(content)) == {"words": ["no", "1918", "null"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: the key 'a' is given twice"),
        ("a:\n\tb: 1", "line 2 is indented with a tab"),
        ("a: 1\n---\nb: 2", "second document"),
        ("a: café".encode("cp1252"), "Save it as UTF-8"),
        ("a: " + "[" * 100_000, "nest"),
        ("a: " + "[" * 30 + "]" * 30, "nested deeper"),
        ("a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(30)), "nested deeper"),
        (BOMB, "aliases expand"),
        ("a: &a [*a]", "no anchor"),
        ("{a: 1}: 2", "a key must be text"),
        ("a:1", "a space after the colon"),
        ("#" * (MAX_BYTES + 1), "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_flawed_file_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        read_yaml(saved(content))


def test_a_syntax_error_does_not_quote_the_line(saved):
    with pytest.raises(UserError, match="line 1") as error:
        read_yaml(saved("token: hunter2: x"))
    assert "hunter2" not in str(error.value)


def test_an_empty_key_keeps_its_default_but_an_empty_quoted_text_is_a_value(saved):
    sources = load_settings(
        saved("sources:\n  bluesky:\n  x:\n    max_rules: null\n    operators: ''")
    ).sources
    assert (sources.bluesky.rewind_seconds, sources.x.max_rules, sources.x.operators) == (5, 1000, "")


def test_a_keyword_without_synonyms_is_kept(saved):
    assert read_yaml(saved("keywords:\n  flu:\n")) == {"keywords": {"flu": ""}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("host: a\nport:\u00a08080\nlog:\n  level: info\n", "line 2 has a no-break space"),
        ("```yaml\nport: 8080\n```\n", "line 1 is a Markdown fence"),
    ],
)
def test_what_came_along_with_a_paste_is_named(tmp_path, text, cause):
    (tmp_path / "pasted.yaml").write_text(text)

    with pytest.raises(UserError, match=cause):
        read_yaml(tmp_path / "pasted.yaml")
