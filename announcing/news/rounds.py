"""Tells of a bracket's later rounds. Nobody pairs them: their boards follow from results."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from announcing.news.events import RoundReached
from announcing.notices.boards import brackets_moved_by
from announcing.reading import log_reader
from announcing.topics import topic_of
from ladder.actions.champions import as_merged
from ladder.events.base import Audience, Event
from ladder.events.journal import changing
from ladder.models import Change
from tournaments.models import Tournament


@log_reader("bracket rounds")
def announce_rounds(events: Sequence[Event]) -> None:
    public = [event for event in events if event.audience == Audience.PUBLIC]
    causes = [event for event in public if topic_of(event.action) != "imports"]
    for tournament in brackets_moved_by(causes):
        if news := [each for each in _open_rounds(tournament) if not _was_told(each)]:
            with changing(None, privately=True) as journal:
                journal.log_all(news, tournament.ladder)


def _open_rounds(tournament: Tournament) -> Iterator[RoundReached]:
    """Those with a game to play, and with no seat left open. The draw has told of the first."""
    seats, unplayed = defaultdict[int, list[int | None]](list), set[int]()
    for number, game, *pair in tournament.boards.values_list("round", "game", "first", "second"):
        seats[number] += pair
        if game is None:
            unplayed.add(number)
    for number in sorted(seats)[1:]:
        if number in unplayed and None not in seats[number]:
            entrants = sorted(filter(None, seats[number]))
            yield RoundReached(tournament=tournament.pk, round=number, entrants=entrants)


def _was_told(news: RoundReached) -> bool:
    """A correction that sends somebody else through makes it news again."""
    told = Change.objects.filter(
        action=news.action, details__tournament=news.tournament, details__round=news.round
    )
    last = told.order_by("pk").last()
    return last is not None and as_merged(last.details["entrants"]) == news.entrants
