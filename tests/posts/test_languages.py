import pytest

from monitor.posts.languages import language_of


@pytest.mark.parametrize(
    ("language", "tags"),
    [
        ("es", "es-419 ES_mx spa"),
        ("de", "deu ger"),
        ("tl", "fil-PH tl"),
        ("no", "nb-NO no"),
        (None, "und UNK mul qme English"),
    ],
)
def test_every_code_of_a_language_gives_the_one_that_the_detector_uses(language, tags):
    assert set(map(language_of, tags.split())) == {language}
