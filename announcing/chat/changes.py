"""Which entries of the log a channel hears of, and in what words."""

from django.urls import reverse
from django.utils.translation import gettext as _

from announcing.chat.games import game_post
from announcing.chat.posts import Post, first_few, site_url
from announcing.news.events import RoundReached
from announcing.topics import topic_of
from desk.imports.storing.undoing import ImportPublished, ImportUndone
from ladder.actions.corrections import (
    GameEvent,
    GameFinished,
    GameRecorded,
    GamesReordered,
    GameUpdated,
)
from ladder.events.base import Event
from ladder.events.titles import LogEntry, entries_for
from ladder.models import Change, Game
from players.models import Club
from tournaments.events import TournamentEvent
from tournaments.models import Tournament

MOST_BOARDS = 30


def is_news(change: Change) -> bool:
    event = Event.of(change)
    if not isinstance(event, GameEvent):
        return True
    game = Game.objects.filter(pk=event.game or 0).exclude(outcome="").first()
    if game is None or isinstance(event, GameUpdated | GamesReordered):
        return False
    if change.action == GameRecorded.action:  # It may have been in progress at the time.
        return not game.changes.filter(action=GameFinished.action).exists()
    return not _is_part_of_import(change)


def _is_part_of_import(change: Change) -> bool:
    """An import is one message, and so is its undo. Each is logged right after its parts."""
    imports = Change.objects.filter(action__in=[ImportPublished.action, ImportUndone.action])
    whole = imports.filter(pk__gt=change.pk).order_by("pk").first()
    return whole is not None and change.pk in whole.details.get("parts", ())


def post_about(change: Change) -> Post:
    """As things stand now, so that wording it again brings an earlier post up to date."""
    [entry] = entries_for([change])
    if isinstance(entry.event, GameEvent):
        game = Game.objects.with_seats().filter(pk=entry.event.game or 0).first()
        return game_post(game) if game else Post(_("That game no longer exists."))
    if isinstance(entry.event, TournamentEvent) and topic_of(change.action) == "rounds":
        return _round_post(entry, entry.event)
    ladders = list(change.ladders.all())
    where = ", ".join(map(str, ladders))
    if change.game:  # Which brought the news about, and may have been corrected since.
        cause = game_post(change.game)
        players = [*entry.players, *cause.players]
        return Post(entry.title, f"{cause.title}\n{where}", cause.url, players)
    subject = entry.tournament or next(iter(ladders), None)
    url = site_url(subject.get_absolute_url() if subject else reverse("home"))
    return Post(entry.title, where, url, entry.players)


def greeting() -> Post:
    """What a test sends."""
    return Post(str(Club.current()), _("This channel is connected."), site_url(reverse("home")))


def _round_post(entry: LogEntry, event: TournamentEvent) -> Post:
    """Of a bracket, or of several rounds that were paired at once, it lists the first."""
    tournament = Tournament.objects.filter(pk=event.tournament).first()
    if tournament is None:
        return Post(entry.title)
    number = event.round or tournament.boards.values_list("round", flat=True).first() or 0
    boards = list(tournament.boards.filter(round=number).with_players())
    lines = [
        f"{board.number}. {' – '.join(' & '.join(map(str, side)) for side in board.sides)}"
        for board in boards
        if board.first and board.second
    ]
    text = "\n".join(first_few(lines, MOST_BOARDS)) or _("No games are paired in this round.")
    players = [player for board in boards for side in board.sides for player in side]
    title = entry.title
    if isinstance(event, RoundReached):  # A bracket's rounds go by their names.
        title = f"{tournament} · {tournament.round_name(number)}"
    return Post(title, text, site_url(tournament.get_absolute_url()), players)
