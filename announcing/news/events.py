from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from core.words import gettext_noop, percent
from ladder.events.base import Event, Ref
from ladder.models import BaseTournament
from ladder.models.ladder import tier_label
from players.models import Player
from tournaments.events import RoundPaired


class News(Event):
    """It says what was so at the time, and stays in the log if a correction overtakes it."""

    players: list[int]

    def about(self) -> Iterable[int]:
        return self.players

    def words(self) -> dict[str, object]:
        return {"players": [Ref(Player, pk, _("a player")) for pk in self.players]}


class GameNews(News):
    game: int | None  # The one that brought it about.


class TierReached(GameNews):
    action = "news.tier"
    title = gettext_noop("New in the tier %(tier)s: %(players)s")
    tier: str

    def words(self) -> dict[str, object]:
        return super().words() | {"tier": tier_label(self.tier)}

    def public_form(self) -> dict[str, Any]:
        return {"tier": self.tier}


class NewNumberOne(GameNews):
    action = "news.number_one"
    title = gettext_noop("New number one: %(players)s")
    former: list[int]


class Upset(GameNews):
    action = "news.upset"
    title = gettext_noop("Won with a chance of %(chance)s: %(players)s")
    chance: float

    def words(self) -> dict[str, object]:
        return super().words() | {"chance": percent(self.chance)}

    def public_form(self) -> dict[str, Any]:
        return {"chance": self.chance}


class RoundReached(RoundPaired):
    """A bracket's later round, whose players are all known now."""

    action = "news.round"
    entrants: list[int]


class TournamentWon(News):
    action = "news.champion"
    title = gettext_noop("%(tournament)s ended, won by %(players)s")
    tournament: int

    def words(self) -> dict[str, object]:
        tournament = Ref(BaseTournament, self.tournament, _("a tournament since deleted"))
        return super().words() | {"tournament": tournament}

    def public_form(self) -> dict[str, Any]:
        return {"tournament": self.tournament}


class TournamentChampionChanged(TournamentWon):
    action = "news.champion_changed"
    title = gettext_noop("%(tournament)s is now won by %(players)s")
    former: list[int]
