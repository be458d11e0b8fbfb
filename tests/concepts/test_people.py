import pytest

from monitor.concepts.people import find_people


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I’m sure it hit her", ["I", "her"]),
        ("im told u lost ur voice", ["im", "u", "ur"]),
        ("my mom's friends", ["my", "mom", "friends"]),
        ("two women, three babies", ["women", "babies"]),
        ("ask @ann_b and @bo.bsky.social.", ["@ann_b", "@bo.bsky.social"]),
        ("Sarah O'Neil's flu", ["Sarah O'Neil"]),
        ("so dave has it too", ["dave"]),
        ("ask Dr. Okafor", ["Dr. Okafor"]),
        ("Robert Smith Has Cancer", ["Robert Smith"]),
        ("poor Mark will mark it", ["Mark"]),
        ("Will it end in May", []),
        ("Hurricane Katrina and San Jose and George Street", []),
        ("the US, the U.S., i.e. I-95", []),
        ("PRAY FOR US", ["US"]),
        ("https://example.org/me/mom", []),
    ],
)
def test_people_are_found_and_their_look_alikes_are_not(text, expected):
    assert [text[one.start : one.end] for one in find_people(text) if not one.implied] == expected


@pytest.mark.parametrize(
    ("text", "implied", "before"),
    [
        ("got the flu", "i", "got"),
        ("Coughed all night", "i", "Coughed"),
        ("Sick with the flu", "i am", "Sick"),
        ("been in bed for days", "i have", "been"),
        ("Feeling awful", "i am", "Feeling"),
        ("is down with flu", "i am", "is"),
        ("Just got the flu", "i", "Just"),
        ("RT @ann: @bo caught it", "i", "caught"),
        ("What a week... took two", "i", "took"),
        ("See https://example.org/?added then\nslept", "i", "slept"),
    ],
)
def test_a_sentence_with_no_subject_gets_one(text, implied, before):
    [mention] = [mention for mention in find_people(text) if mention.implied]
    assert (mention.implied, mention.start, mention.end) == (implied, text.index(before), text.index(before))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "She got the flu",
        "Is it the flu",
        "Is flu catching?",
        "Did you get it",
        "Bad flood in town",
        "Breaking news",
        "Smoking can kill",
        "Plant-based diets",
        "Need a nap",
    ],
)
def test_other_sentences_get_no_subject(text):
    assert not any(mention.implied for mention in find_people(text))
