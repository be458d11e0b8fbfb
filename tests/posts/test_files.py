import csv
import gzip
import io
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
import xlsxwriter

from monitor.errors import UserError
from monitor.posts.files import Columns, read_messages
from monitor.posts.post import Deletion, Post

ROWS = [("9007199254740993", 'flu; again, "bad"\nday two'), ("2", "café closed")]
POSTS = [Post(*row) for row in ROWS]
OBJECTS = [{"id": int(post_id), "text": text} for post_id, text in ROWS]
LINES = "".join(json.dumps(each) + "\n" for each in OBJECTS)


def table(rows=ROWS, header=("id", "text"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def workbook(*sheets):
    """XlsxWriter shares and escapes strings as Excel does."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def read(path, **columns):
    return list(read_messages(path, Columns(**columns)))


def outline(path):
    return [each.text if isinstance(each, Post) else (each.reason, each.position) for each in read(path)]


SAME = {
    "clean.jsonl": LINES,
    "windows.JSONL": "\ufeff\r\n" + LINES.replace("\n", "\r\n \r\n").replace('"text"', '"Tweet Text"'),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "list.json": json.dumps(OBJECTS),
    "one-a-line.json": "[\n" + ",\n".join(map(json.dumps, OBJECTS)) + "\n]",
    "pretty.json": json.dumps(OBJECTS, indent=2),
    "jq.json": "\n".join(json.dumps(each, indent=2) for each in OBJECTS),
    "wrapped.json": json.dumps({"posts": OBJECTS, "more": {"a": [1]}}, indent=1),
    "wrapped-late.json": json.dumps({"count": 2, "tweets": OBJECTS}),
    "clean.csv": table(),
    "clean.tsv": table(delimiter="\t"),
    "no-suffix": table(),
    "packed.csv.gz": gzip.compress(table().encode()),
    "excel.csv": "\ufeffsep=;\r\nPosts, week 3;\r\n;\r\n"
    + table([(), *ROWS, ("", "")], ("ID", " Content"), delimiter=";"),
    "titled.json": json.dumps({"title": "Week 3", "data": [{"id": a, "body": b} for a, b in ROWS]}),
    "mac.csv": table(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "typed.csv": 'id, text\n---,---\n9007199254740993, "flu; again, ""bad""\nday two"\n2.0, café closed',
    "joined.csv": table(ROWS[:1]) + table(ROWS[1:]),
    "book.xlsx": workbook([["Notes"]], [["Week 3"], [], ["Id", "Text"], ROWS[0], [], [2, ROWS[1][1]]]),
}


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_posts(saved, name):
    assert read(saved(name, SAME[name])) == POSTS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    ("name", "text"), [("a.csv", table()), ("a.jsonl", '{"id": 2, "text": "café closed"}')]
)
def test_another_encoding_is_refused_with_the_option_that_reads_it(saved, name, text, encoding):
    path = saved(name, text.encode(encoding))
    with pytest.raises(UserError, match="--encoding"):
        read(path)
    assert read(path, encoding=encoding)[-1] == POSTS[-1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", table(header=("Key", "Words"))),
        ("a.jsonl", LINES.replace('"id"', '"Key"').replace('"text"', '"Words"')),
    ],
)
def test_unusual_columns_are_refused_with_the_option_that_names_them(saved, name, text):
    with pytest.raises(UserError, match="--text-column"):
        read(saved(name, text))
    with pytest.raises(UserError, match="--id-column"):
        read(saved(name, text), text="words", id="typo")
    assert read(saved(name, text), text="words", id="key") == POSTS


@pytest.mark.parametrize(
    "bad", [b"noise", b"{", b'{"id": 1, "te', b"[1, 2]", b"[" * 5000, b"\xff\xfe\0"], ids=lambda bad: bad[:9]
)
def test_a_bad_first_line_and_a_half_last_line_cost_only_themselves(saved, bad):
    first, *posts, last = read(saved("a.jsonl", bad + b"\n" + LINES.encode() + b'{"id": 3, "te'))
    assert (first.position, first.raw, posts, last.position) == ("line 1", bad, POSTS, "line 4")


@pytest.mark.parametrize("layout", ["{}", "[\n{}\n]", '{{"posts": [{}]}}'])
def test_half_an_emoji_costs_no_post_of_a_file(saved, layout):
    assert outline(saved("a.json", layout.format(r'{"text": "flu \ud83d"}'))) == ["flu \ufffd"]


def test_an_endless_line_is_one_dead_letter(saved):
    path = saved("a.jsonl", '{"text": "' + "a" * 17_000_000 + '"}\n{"text": "flu"}')
    assert outline(path) == [("too_large", "line 1"), "flu"]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_list_far_longer_than_the_buffer_is_read_whole(saved, indent):
    posts = [Post(str(number), "é" * (number % 90 + 1)) for number in range(3000)]
    assert read(saved("a.json", json.dumps([post.to_dict() for post in posts], indent=indent))) == posts


def test_an_unclosed_quote_or_a_stray_separator_costs_one_row(saved):
    path = saved("a.csv", 'id,text\n1,"open\n2,kept\n3,one, two\n4,"quoted"\n5,"Hi" she said\n')
    assert outline(path) == [("bad_row", "line 2"), "kept", ("bad_row", "line 4"), "quoted", '"Hi" she said']


def test_quotes_in_an_unquoted_tsv_swallow_no_rows(saved):
    path = saved("a.tsv", 'id\ttext\n1\t"so ill\n2\tfine\n3\tI am 6 foot 2"\n')
    assert outline(path) == ['"so ill', "fine", 'I am 6 foot 2"']


def test_commas_stay_in_the_text_of_a_single_column(saved):
    assert outline(saved("a.csv", 'text\nill, again\n"a, b"\n')) == ["ill, again", "a, b"]


def test_plain_lines_are_posts_whatever_they_start_with(saved):
    lines = ["[news] Tweet, tweet", "{sigh} flu", "Tweet, said the bird"]
    assert outline(saved("a.txt", "\n\n".join(lines))) == lines


def test_derived_ids_tell_equal_texts_apart_and_do_not_depend_on_the_layout(saved):
    posts = read(saved("a.txt", "flu\nflu\n"))
    assert posts[0].id != posts[1].id
    assert read(saved("a.csv", "Title\ntext\n\nflu\n\nflu")) == posts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,text\n1.23E+18,a\n1.23E+18,b"),
        ("b.csv", "id;text\n1,23E+18;a\n1,23E+18;b"),
        ("c.csv", "id,text\n1234567890123450000,a\n1234567890123450000,b"),
        ("a.jsonl", '{"id": 1.23e18, "text": "a"}\n{"id": 1.23e18, "text": "b"}'),
        ("a.xlsx", workbook([["id", "text"], [1.23e18, "a"], [1.23e18, "b"]])),
    ],
    ids=lambda value: value[:7] if isinstance(value, str) else "bytes",
)
def test_posts_whose_ids_a_spreadsheet_merged_stay_two_with_a_warning(saved, warnings, name, content):
    first, second = read(saved(name, content))
    assert first.id != second.id
    assert ["spreadsheet" in warning["event"] for warning in warnings] == [True]


def test_every_sheet_with_posts_is_read_with_its_carriage_returns(saved):
    path = saved("a.xlsx", workbook([["text"], ["a\r\nb"]], [["Tweet"], ["_x000D_"], [1918]]))
    assert outline(path) == ["a\r\nb", "_x000D_", "1918"]


def test_a_mark_for_no_value_is_no_id_and_a_language_may_go_by_its_name(saved):
    posts = read(saved("a.csv", "id,text,Language\nNA,NA,English\nNA,b,NA\n3,c,pt-BR"))
    assert [(post.text, post.lang) for post in posts] == [("NA", "en"), ("b", None), ("c", "pt-BR")]
    assert posts[0].id != posts[1].id


@pytest.mark.parametrize(
    ("header", "name", "language"),
    [
        ("Id;Texto;Fecha;Hora;Usuario;Idioma;País", "Español", "es"),
        ("ID;Texte;Date;Heure;Auteur;Langue;Pays", "Français", "fr"),
        ("ID;Beitrag;Datum;Uhrzeit;Autor;Sprache;Country", "Deutsch", "de"),
        ("ID;CONTEÚDO;DATA;HORA;USUÁRIO;LÍNGUA;PAÍS", "Português (Brasil)", "pt"),
    ],
)
def test_columns_may_be_named_in_any_shipped_language(saved, header, name, language):
    path = saved("a.csv", f"{header}\r\n1;café;25/01/2026;12:00;ana;{name};BR\r\n".encode("cp1252"))
    noon = datetime(2026, 1, 25, 12, tzinfo=UTC)
    assert read(path, encoding="cp1252") == [Post("1", "café", noon, "ana", language, country="BR")]


def test_a_repost_may_be_marked_as_a_german_spreadsheet_writes_true(saved):
    posts = read(saved("a.csv", "id;text;repost\n1;a;WAHR\n2;b;FALSCH"))
    assert [post.repost for post in posts] == [True, False]


def test_a_twitter_archive_is_read(saved):
    items = [{"tweet": {"id_str": "7", "full_text": "flu &amp; ]"}}]
    path = saved("tweets.js", "window.YTD.tweets.part0 = " + json.dumps(items, indent=2))
    assert read(path) == [Post("7", "flu & ]", source="twitter")]


def test_a_twarc_row_has_its_line_breaks_and_its_original(saved):
    path = saved("a.csv", "id,referenced_tweets.retweeted.id,retweeted_user_id,text\n8,7,5,a\\nb &amp; c\n")
    assert read(path) == [Post("7", "a\nb & c", author="5", source="x", repost=True)]


def test_a_saved_mastodon_stream_is_read(saved):
    assert read(saved("a.sse", ":)\nevent: delete\ndata: 109\n\n")) == [Deletion("109", None, "mastodon")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", json.dumps(OBJECTS)[:-1], "cut short"),
        ("a.json", '[\n {"text": "a"},\n {"text" "b"}\n]', "line 3"),
        ("a.json", "[" + '{"a":' * 5000, "nested too deeply"),
        ("a.gz", gzip.compress(LINES.encode())[:-9], "gzip"),
        ("a.xlsx", SAME["book.xlsx"][:900], "not a whole .xlsx"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old .xls"),
        ("a.csv", "text,text\na,b", "two columns"),
    ],
    ids=lambda value: value[:7] if isinstance(value, str) else "bytes",
)
def test_an_unusable_file_is_refused_with_the_cause(saved, name, content, cause):
    with pytest.raises(UserError, match=cause):
        read(saved(name, content))


def test_a_missing_file_is_named_and_an_empty_one_holds_nothing(saved, tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.csv: No such file"):
        read(tmp_path / "nowhere.csv")
    assert read(saved("a.csv", "")) == []


@pytest.mark.parametrize("text", ['{"text": "flu"}\n', "flu\n", "id,text\n1,flu\n", '{\n "text": "flu"\n}\n'])
def test_a_post_in_a_pipe_does_not_wait_for_the_next(monkeypatch, text):
    reading, writing = os.pipe()
    with ThreadPoolExecutor() as pool, os.fdopen(reading) as stdin, os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        print(text, end="", file=pipe, flush=True)
        assert pool.submit(next, read_messages(Path("-"))).result(timeout=20).text == "flu"
