import asyncio
import random
import shutil

import pytest

from monitor.store.filters import Filter
from monitor.store.grouping import Grouper
from tests.release.promises import RELEASES
from tests.store.stored import Store, alert, fact, toll

HEADLINE = "At least {} dead after a strong earthquake hits the north of Valdora, officials say"
SICK = "My whole family has been in bed with the flu since Monday and nobody can find the thermometer"


def stories(grouper, *alerts):
    asyncio.run(grouper.group(alerts))
    return {each["story"] for each in alerts}


@pytest.mark.parametrize(
    ("text", "count"), [("Tengo gripe otra vez, qué mal", 2), ("Más casos de gripe en Lima", 1)]
)
def test_a_short_post_with_a_link_is_no_headline_if_it_is_in_the_first_person(kept, text, count):
    alerts = [alert(n, f"{text} https://example.org/{n}") for n in (1, 2)]
    for each in alerts:
        each["post"]["lang"] = "es"
    assert len(stories(Grouper(kept.state), *alerts)) == count


def test_copies_with_random_hashtags_and_a_changed_toll_have_one_id_on_workers_that_never_meet(tmp_path):
    chance = random.Random(0)

    def copy(n):
        tags = " ".join("#" + "".join(chance.choices("abcdefg", k=6)) for _ in range(n % 4))
        return alert(n, f"RT @user{n}: {HEADLINE.format(n)} https://example.org/{n} {tags}")

    assert (
        len(
            set().union(*(stories(Grouper(Store(tmp_path / w).state), copy(n)) for n, w in enumerate("abcd")))
        )
        == 1
    )


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (alert(1, "I have the flu"), alert(2, "I have the flu"), 2),
        (
            alert(1, "I have the flu #sick #ugh #bed #soup"),
            alert(2, "I have the flu #sick #ugh #bed #soup"),
            2,
        ),
        (alert(1, "I have the flu and feel so awful"), alert(2, "I have the flu and feel so terrible"), 2),
        (alert(1, SICK), alert(2, SICK.replace("flu", "measles"), "measles"), 2),
        (alert(1, "I have the flu today www.a.b"), alert(2, "I have the flu today www.c.d"), 2),
        (alert(1, SICK), alert(2, f"lol {SICK} so true"), 1),
        (alert(1, HEADLINE.format(9)), alert(2, f"BREAKING: {HEADLINE.format('twelve')} - Daily Bugle"), 1),
        (
            alert(1, HEADLINE.format(9), facts=[fact("place", "Valdora")]),
            alert(2, HEADLINE.format(9).replace("Valdora", "Chile"), facts=[fact("place", "Chile")]),
            2,
        ),
        (
            alert(1, "Quake kills 9 in Valdora", facts=[toll(9)]),
            alert(2, "Quake kills 14 in Valdora", facts=[toll(14)]),
            1,
        ),
    ],
)
def test_only_copies_share_a_story(kept, one, other, count):
    assert len(stories(Grouper(kept.state), one, other)) == count
    kept.keep(one, other)
    assert len(kept.sizes()) == count


def test_a_changed_copy_joins_its_story_after_a_restart_and_the_first_posts_deletion(kept):
    first, second, third = alert(1, SICK), alert(2, f"{SICK} so true"), alert(3, f"Ha, {SICK} again")
    (story,) = stories(Grouper(kept.state), first, second)
    kept.keep(first, second)
    kept.erase(first)
    assert stories(Grouper(kept.state), third) == {story}


def test_a_story_that_two_workers_began_at_once_is_one_in_the_store(kept):
    one, other = alert(1, SICK), alert(2, f"{SICK} so true")
    assert stories(Grouper(kept.state), one) != stories(Grouper(kept.state), other)
    kept.keep(one, other, other)
    assert [(each.cursor, each.alert["story"]) for each in kept.alerts.each()] == [
        (1, one["story"]),
        (2, one["story"]),
    ]


def test_a_story_has_its_count_its_first_and_latest_post_and_the_latest_toll(kept):
    made = [alert(n, HEADLINE.format(n), at=1000 + n, facts=[toll(n)] if n < 249 else []) for n in range(250)]
    random.Random(0).shuffle(made)
    kept.keep(alert("a", "I have the flu", at=0), *made)
    story, single = kept.stories.latest()
    assert (story.count, single.count, story.tolls) == (250, 1, [toll(248)])
    assert [each.alert["post"]["id"] for each in (story.first, story.latest)] == ["0", "249"]
    assert [each.count for each in kept.stories.largest(Filter(end=1010))] == [10, 1]


@pytest.mark.parametrize("serious_first", [True, False])
def test_pages_hold_each_story_once_in_order(kept, serious_first):
    chance = random.Random(0)
    made = [
        alert(n, "flu", story=str(chance.randrange(40)), serious=chance.random() < 0.05) for n in range(300)
    ]
    kept.keep(*made)
    paged = []
    while page := kept.stories.latest(Filter(), 7, paged[-1].rank if paged else None, serious_first):
        paged += page
    ranked = sorted(made, key=lambda each: serious_first and each["serious"])[::-1]
    assert [story.id for story in paged] == list(dict.fromkeys(f"phm/{each['story']}" for each in ranked))


def test_the_alerts_of_the_first_release_get_stories_and_are_found(tmp_path):
    shutil.unpack_archive(RELEASES[0] / "stored.tar.xz", tmp_path, filter="data")
    kept = Store(tmp_path / "state")
    ((stored,),) = kept.state.query("SELECT count(*) FROM alerts")
    assert sum(story.count for story in kept.stories.latest(limit=stored)) == stored > 0
    assert "old-50" in kept.found(term="influenza", text="bed")
