"""Resolves the names in a post, and chooses the one place of its alert."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from monitor.errors import UserError
from monitor.facts.grammar import grammar_of
from monitor.facts.places.areas import area, areas_named, find_area
from monitor.facts.places.gazetteer import gazetteer
from monitor.facts.places.meanings import Candidates
from monitor.facts.places.peoples import areas_of_peoples
from monitor.facts.places.place import LEVELS, Origin, Place
from monitor.facts.places.profiles import place_in_profile, place_in_tag
from monitor.facts.places.qualifiers import are_linked, meanings_at, qualify
from monitor.facts.places.roles import Role, role_of
from monitor.facts.places.weighing import Hints, weigh
from monitor.language_folders import BASE_LANGUAGE
from monitor.posts.languages import language_of
from monitor.posts.post import Post
from monitor.settings.places import PlaceSettings

Span = tuple[int, int]


class Locator:
    """
    >>> post = Post("1", "Half my class in Paris, TX has the flu")
    >>> Locator().resolve(post, [(17, 22)])[0].region
    'US-TX'
    """

    def __init__(self, settings: PlaceSettings | None = None) -> None:
        """Raises UserError if a watched area is unknown."""
        settings = settings or PlaceSettings()
        try:
            self._watched = frozenset(map(find_area, settings.watch))
        except UserError as error:
            raise UserError(f"Wrong settings: places.watch: {error}") from error
        self._keep = settings.keep

    def resolve(self, post: Post, spans: Sequence[Span]) -> list[Place | None]:
        """The place that each span of the post's text names, or None where that is unsure."""
        if not spans:
            return []
        text, grammar, names = post.text, grammar_of(_language(post)), []
        settled: dict[int, Candidates] = {}
        for start, end in spans:
            start += text.startswith("#", start)
            candidates = settled.get(start) or meanings_at(text, start, end, grammar)
            candidates, following = qualify(text, end, candidates, grammar)
            names.append(candidates)
            settled |= following
        author = _place_of_post(post) or self._place_of_profile(post)
        return weigh(names, Hints(_language(post), author, self._watched | areas_of_peoples(text, grammar)))

    def choose(
        self, post: Post, spans: Sequence[Span], places: Sequence[Place | None], *, disaster: bool
    ) -> Place | None:
        """Where the disaster happened, or else where the ill person is. `places` is what `resolve` gave."""
        named = list(zip(places, _roles(post, spans), strict=True))
        options = self._of_disaster(post, named) if disaster else self._of_illness(post, named)
        return next((replace(place, origin=origin) for place, origin in options if place), None)

    def keeps(self, place: Place | None) -> bool:
        """Whether the user wants an alert with this place. A whole country is in no known region."""
        if self._keep == "all" or (place and any(map(place.within, self._watched))):
            return True
        unknown = not place or (not place.region and any(code[:2] == place.country for code in self._watched))
        return unknown and self._keep == "inside_or_unknown"

    def _of_disaster(
        self, post: Post, named: list[tuple[Place | None, Role]]
    ) -> Iterator[tuple[Place | None, Origin]]:
        yield _best(named, Role.THERE, Role.SOMEONE_THERE) or _best(named, Role.NAMED, Role.VISITED), "text"
        yield _place_of_post(post), "post"
        # People write about disasters far from home, so a name that is unsure rules the profile out.
        if all(place or role is Role.SOURCE for place, role in named):
            yield self._place_of_profile(post), "profile"
        yield _best(named, Role.SOURCE), "text"

    def _of_illness(
        self, post: Post, named: list[tuple[Place | None, Role]]
    ) -> Iterator[tuple[Place | None, Origin]]:
        yield _best(named, Role.SOMEONE_THERE), "text"
        own, said = _place_of_post(post), _best(named, Role.THERE)
        if not (own and said and own.holds(said)):
            yield own, "post"
        yield said, "text"
        yield self._place_of_profile(post), "profile"
        yield _best(named, Role.NAMED), "text"

    def _place_of_profile(self, post: Post) -> Place | None:
        return _profile(post.location, Hints(_language(post), None, self._watched)) if post.location else None


# An author's profile comes with each of their posts.
_profile = lru_cache(maxsize=256)(place_in_profile)


def _language(post: Post) -> str:
    return language_of(post.lang) or BASE_LANGUAGE


def _place_of_post(post: Post) -> Place | None:
    """The town at the post's coordinates, or else the place that it is tagged with."""
    if post.lat is not None and post.lon is not None and (town := gazetteer().town_at(post.lat, post.lon)):
        return town
    country = next((code for code in areas_named(post.country or "") if "-" not in code), "")
    regions = areas_named(f"{country}-{post.region}") or areas_named(post.region or "")
    regions = [code for code in regions if "-" in code and code.startswith(country)]
    code = regions[0] if len(regions) == 1 else country
    return (post.geotag and place_in_tag(post.geotag, code, grammar_of(_language(post)))) or area(code)


def _roles(post: Post, spans: Sequence[Span]) -> list[Role]:
    """A name that goes on an address or a list has the role of the name before it."""
    grammar, roles = grammar_of(_language(post)), list[Role]()
    for at, (start, _) in enumerate(spans):
        joined = at and are_linked(post.text, spans[at - 1][1], start, grammar)
        roles.append(roles[-1] if joined else role_of(post.text, start, grammar))
    return roles


def _best(named: list[tuple[Place | None, Role]], *roles: Role) -> Place | None:
    """The first place with such a role, or the finest that the post names inside it."""
    first = next((place for place, role in named if place and role in roles), None)
    if not first:
        return None
    inside = Counter(
        place for place, role in named if place and first.holds(place) and role in (*roles, Role.NAMED)
    )
    return max(inside, key=lambda place: (LEVELS.index(place.level), inside[place]), default=first)
