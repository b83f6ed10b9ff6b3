"""Tells the feed of each season's end, and of each change of its champions, exactly once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from core.locks import snapshot
from core.words import gettext_noop
from ladder.events.base import Event, Ref
from ladder.events.journal import changing
from ladder.models import KnownChampions, Ladder, Season
from ladder.ratings.seasons import podiums
from players.models import Player

# More seasons than this that get their first champion at once, or lose their last, are an import
# of old history or its undo, and no news.
MOST_FILLED_OR_EMPTIED = 3


def _named(ids: Sequence[int]) -> object:
    return [Ref(Player, pk, _("a player")) for pk in ids] or _("nobody")


class SeasonEnded(Event):
    action = "season.ended"
    title = gettext_noop("%(season)s ended, won by %(champions)s")
    season: int
    champions: list[int]

    def about(self) -> Iterable[int]:
        return self.champions

    def words(self) -> dict[str, object]:
        season = Ref(Season, self.season, _("A season since removed"))
        return {"season": season, "champions": _named(self.champions)}

    def public_form(self) -> dict[str, Any]:
        return {"season": self.season}


class ChampionChanged(SeasonEnded):
    action = "season.champion_changed"
    title = gettext_noop("%(season)s is now won by %(champions)s, in place of %(former)s")
    former: list[int]

    def words(self) -> dict[str, object]:
        return super().words() | {"former": _named(self.former)}


def note_past_seasons(ladder: Ladder, known: Iterable[int]) -> None:
    """A season that is laid over old history did not end just now, so its end is no news."""
    seasons = list(ladder.seasons.ended().exclude(pk__in=known))
    champions = {} if ladder.stale_marks.exists() else _champions(seasons)
    KnownChampions.objects.bulk_create(
        (KnownChampions(season=season, players=champions.get(season.pk)) for season in seasons),
        ignore_conflicts=True,  # An undo brings back a season that is known already.
    )


def announce_champions() -> None:
    """Call this with the site's zone active. It takes the writers' lock only if there is news."""
    for ladder in Ladder.objects.exclude(seasons_until=None):
        with snapshot():
            has_news = bool(_news(ladder))
        if has_news:
            with changing(None) as journal:
                news = _news(ladder)
                events = _events(news)
                if ladder.is_archived:  # Its seasons go on ending, but nobody plays in them.
                    events = (each for each in events if _names_anybody(each))
                journal.log_all(list(events), ladder)
                KnownChampions.objects.filter(season__in=news).delete()
                KnownChampions.objects.bulk_create(
                    KnownChampions(season_id=pk, players=now)
                    for pk, (_known, now) in news.items()
                    if now is not None
                )


class SeasonNews(NamedTuple):
    known: KnownChampions | None
    champions: list[int] | None  # None if it is running again.


News = dict[int, SeasonNews]  # By the season's id.


def _news(ladder: Ladder) -> News:
    if ladder.stale_marks.exists():
        return {}
    known = {row.pk: row for row in KnownChampions.objects.filter(season__ladder=ladder)}
    champions = _champions(list(ladder.seasons.ended()))
    news = {pk: SeasonNews(row, None) for pk, row in known.items() if pk not in champions}
    return news | {
        pk: SeasonNews(known.get(pk), now)
        for pk, now in champions.items()
        if pk not in known or known[pk].players != now
    }


def _events(news: News) -> Iterator[SeasonEnded]:
    changes = []
    for pk, (known, now) in news.items():
        if known is None:
            yield SeasonEnded(season=pk, champions=now or [])
        elif now is not None and known.players is not None and as_merged(known.players) != now:
            changes.append(ChampionChanged(season=pk, champions=now, former=known.players))
    overtaken = [change for change in changes if change.former and change.champions]
    yield from overtaken if len(changes) - len(overtaken) > MOST_FILLED_OR_EMPTIED else changes


def _names_anybody(event: SeasonEnded) -> bool:
    return bool(event.champions) or isinstance(event, ChampionChanged)


def _champions(seasons: list[Season]) -> dict[int, list[int]]:
    found = podiums(seasons, places=1)
    return {
        season.pk: sorted(each.player_id for each in found.get(season.pk, ())) for season in seasons
    }


def as_merged(ids: list[int]) -> list[int]:
    """A champion who has been merged into another player is still the same person."""
    players = Player.objects.in_bulk(ids)
    return sorted({players[pk].survivor.pk if pk in players else pk for pk in ids})
