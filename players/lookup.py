"""From something typed to the player it means. A name that fits two players is never guessed."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache

from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from core.prepared import prepared
from core.refusals import Refusal
from players.models import Name, Player
from players.spelling import keys_like, loose_key, name_key, search_key

QUALIFIED = re.compile(r"(?P<name>.+?) ?\((?P<qualifier>[^()]+)\)")
LEAST_LIKENESS = 75
FEWEST_TELLING_LETTERS = 3
MOST_CHOICES_NAMED = 10  # An online game may have thousands of players called Guest.

Matcher = Callable[[Iterable[str]], dict[str, list[Name]]]  # Such as `match_names`.


class UnknownName(Refusal):
    def __init__(self, text: str) -> None:
        self.suggestions = near_matches(text)
        message = _("Nobody is called “%(name)s”.") % {"name": text}
        if self.suggestions:
            message += " " + _("Did you mean “%(name)s”?") % {"name": self.suggestions[0].text}
        super().__init__(message, "player")


class AmbiguousName(Refusal):
    def __init__(self, text: str, candidates: list[Name]) -> None:
        self.candidates = candidates
        choices = ", ".join(f"“{qualified(name)}”" for name in candidates[:MOST_CHOICES_NAMED])
        if len(candidates) > MOST_CHOICES_NAMED:
            choices += ", …"
        super().__init__(
            _("“%(name)s” fits more than one player. Write one of: %(choices)s.")
            % {"name": text, "choices": choices},
            "player",
        )


def qualified(name: Name) -> str:
    """A spelling of `name` that finds its player even among namesakes."""
    player = name.player
    by_qualifier = name.kind == Name.Kind.MAIN and player.qualifier
    return f"{name.text} ({player.qualifier if by_qualifier else player.slug})"


def match_names(texts: Iterable[str]) -> dict[str, list[Name]]:
    """For each text, the names it fits: none, one, or one for each namesake.

    `Anna (Oslo)` picks the Anna whose qualifier or slug is in the brackets.
    """
    keys = {text: name_key(text) for text in texts}
    split = {key: found for key in keys.values() if (found := QUALIFIED.fullmatch(key))}
    names = _names_by_key({*keys.values(), *(found["name"] for found in split.values())})

    once_at = cache(player_once_at)

    def fitting(key: str) -> list[Name]:
        if names[key] or key not in split:
            return names[key]
        namesakes, wanted = names[split[key]["name"]], split[key]["qualifier"].strip()
        return (
            [name for name in namesakes if name.player.key == key]
            or [
                name
                for name in namesakes
                if loose_key(wanted) in (loose_key(name.player.qualifier), name.player.slug)
            ]
            # Sheets go on holding the slug that a player had before a rename or a merge.
            or [name for name in namesakes if name.player == once_at(wanted)]
        )

    return {text: fitting(key) for text, key in keys.items()}


def match_own_names(texts: Iterable[str]) -> dict[str, list[Name]]:
    """As `match_names`, without characters."""
    return {
        text: [name for name in names if name.kind != Name.Kind.CHARACTER]
        for text, names in match_names(texts).items()
    }


def _names_by_key(keys: Collection[str]) -> dict[str, list[Name]]:
    found = defaultdict(list)
    for name in _names_keyed.all({like for key in keys for like in keys_like(key)}):
        found[loose_key(name.key)].append(name)
    return {key: _closest(key, found[loose_key(key)]) for key in keys}


@prepared
def _names_keyed(keys: set[str]) -> QuerySet[Name]:
    names = Name.objects.filter(key__in=keys, player__merged_into=None)
    return names.select_related("player").order_by("pk")


def _closest(key: str, names: list[Name]) -> list[Name]:
    """One for each player. Where only an apostrophe tells players apart, it goes on doing so."""
    exact = [name for name in names if name.key == key]
    are_namesakes = any(n.player.qualifier or n.kind == Name.Kind.CHARACTER for n in names)
    if exact and not are_namesakes:
        return exact
    return list({name.player_id: name for name in (*names, *exact)}.values())


def find_name(text: str, matcher: Matcher = match_names) -> Name:
    """The one name that `text` fits, with its player loaded."""
    match matcher([text])[text]:
        case [name]:
            return name
        case []:
            raise UnknownName(text)
        case namesakes:
            raise AmbiguousName(text, namesakes)


def near_matches(text: str, limit: int = 5) -> list[Name]:
    """The existing names that `text` most resembles, best first."""
    names = Name.objects.filter(player__merged_into=None, player__is_erased=False)
    wanted = search_key(text)
    candidates = process.extract(
        wanted,
        dict(names.values_list("pk", "search")),
        scorer=fuzz.WRatio,
        score_cutoff=LEAST_LIKENESS,
        limit=None,
    )
    likeness = {
        pk: (fuzz.ratio(wanted, search), score)
        for search, score, pk in candidates
        if is_telling(wanted, search)
    }
    alike = sorted(likeness, key=likeness.__getitem__, reverse=True)[:limit]
    found = names.select_related("player").in_bulk(alike)
    return [found[pk] for pk in alike]


def spelled_alike(text: str) -> list[Name]:
    """The names that are `text` but for accents or alphabet, as `Åse` is `Ase`."""
    names = Name.objects.filter(search=search_key(text), player__merged_into=None)
    return list(names.select_related("player").order_by("pk"))


def is_telling(one: str, other: str) -> bool:
    """WRatio rates any text highly that lies within the other, be it a single letter."""
    is_long = min(len(one), len(other)) >= FEWEST_TELLING_LETTERS
    return is_long or fuzz.ratio(one, other) >= LEAST_LIKENESS


def player_at(slug: str) -> Player:
    """The player that an address leads to now. Callers redirect if the slug differs."""
    player = player_once_at(slug)
    if player is None:
        raise Http404(_("No player has this address."))
    return player


def player_on_button(slug: str) -> Player:
    """`player_at` for a page's button, which is refused if its player was erased meanwhile."""
    player = player_once_at(slug)
    if player is None:
        raise Refusal(_("That player no longer exists."))
    return player


def player_once_at(slug: str) -> Player | None:
    player = _players_at.first(slug)
    player = player or Player.objects.filter(former_slugs__slug=slug).first()
    return player.survivor if player else None


@prepared
def _players_at(slug: str) -> QuerySet[Player]:
    return Player.objects.filter(slug=slug)


def players_by_id(ids: list[int]) -> dict[int, Player]:
    return {player.pk: player for player in _players_numbered.all(ids)} if ids else {}


@prepared
def _players_numbered(ids: list[int]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=ids)


def unambiguous(names: list[Name], matcher: Matcher = match_names) -> list[str]:
    """Each name as it has to be typed to find its player: qualified only among namesakes."""
    fitting = matcher(name.text for name in names)
    bearers = {text: [name.player_id for name in found] for text, found in fitting.items()}
    return [n.text if bearers[n.text] == [n.player_id] else qualified(n) for n in names]
