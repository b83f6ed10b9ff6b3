"""Joining two tournaments that are one event, and splitting one that is two."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

from django.db.models import F, Max, Min, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.bulk import id_list
from core.refusals import Conflict, Refusal
from core.words import gettext_noop
from ladder.actions.previews import previewable
from ladder.events.base import Difference, Ref, plain
from ladder.events.journal import Journal, changing
from ladder.models import Actor, BaseTournament, Change, Game, Seat
from players.models import Player
from tournaments.actions import create_tournament, latest_tournament
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.models import Bye, Entry, Tournament
from tournaments.removing import bring_back, remove


class Regrouping(TournamentEvent):
    """These games, byes and entries went from one tournament to the other."""

    other: int
    games: list[int]
    byes: list[int]
    entries: list[int]
    shift: int  # What was added to their rounds.
    before: dict[str, Any]  # The days and the number of rounds that `tournament` had.

    def public_form(self) -> dict[str, Any]:
        return super().public_form() | {"games": self.games}

    def differences(self) -> list[Difference]:
        count = len(self.games)
        found = [
            Difference(_("Moved"), plain(None), ngettext("%d game", "%d games", count) % count)
        ]
        if self.shift:
            first = max(1, 1 - self.shift)
            found.append(Difference(_("Their round"), str(first), str(first + self.shift)))
        return found


class TournamentsJoined(Regrouping):
    action = "tournament.joined"
    title = gettext_noop("Joined %(other)s to %(tournament)s")
    removed: dict[str, Any]
    entered_twice: Sequence[int] = ()  # The players who had an entry in both.

    def words(self) -> dict[str, object]:
        return super().words() | {"other": self.removed["name"]}

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            kept = stored_tournament(self.tournament)
            games = Game.objects.filter(pk__in=id_list(self.games))
            if (
                stray := games.exclude(tournament=kept, round__gte=self.shift)
                .exclude(tournament=kept, round=None)
                .first()
            ):
                raise Conflict(_("Game %d has been moved again since.") % stray.pk)
            other = bring_back(self.removed)
            players = Player.objects.filter(pk__in=self.entered_twice, merged_into=None)
            Entry.objects.bulk_create(Entry(tournament=other, player=each) for each in players)
            byes = kept.byes.filter(pk__in=self.byes)
            entries = kept.entries.filter(pk__in=self.entries).exclude(player__in=players)
            moved = _move(journal, kept, other, games, byes, entries, -self.shift)
            event = TournamentSplit(before=_resize(kept, **self.before), **moved)
            return journal.log(event, kept.ladder)


class TournamentSplit(Regrouping):
    action = "tournament.split"
    title = gettext_noop("Split %(other)s off %(tournament)s")

    def words(self) -> dict[str, object]:
        other = Ref(BaseTournament, self.other, _("a tournament since deleted"))
        return super().words() | {"other": other}

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            kept, other = stored_tournament(self.tournament), stored_tournament(self.other)
            return _join(journal, kept, other, -self.shift, self.before)


def regroupable() -> QuerySet[Tournament]:
    """Pairings, brackets, teams and stages are worked out from a tournament as a whole."""
    found = Tournament.objects.filter(parent=None, parts=None, team_size=None, boards=None)
    return found.exclude(pk__in=Tournament.objects.with_brackets())


def may_regroup(tournament: Tournament) -> bool:
    return regroupable().filter(pk=tournament.pk).exists()


def _check_plain(tournament: Tournament, field: str = "") -> None:
    if not may_regroup(tournament):
        message = _("%s cannot be joined or split: it has pairings, a bracket, teams or divisions.")
        raise Refusal(message % tournament, field)


@previewable("tournament.join")
def join_tournaments(
    tournament: Tournament, other: Tournament, *, by: Actor, reason: str = ""
) -> Change:
    """The one that starts first stays, with its name and its K.

    If somebody would play twice in a round, the other's rounds are numbered on from its last.
    """
    with changing(by, reason) as journal:
        if tournament == other or tournament.ladder_id != other.ladder_id:
            raise Refusal(_("Choose another tournament of the same ladder."), "other")
        both = map(latest_tournament, (tournament, other))
        kept, later = sorted(both, key=lambda each: (each.starts_on, each.pk))
        ours, theirs = _rounds_played(kept), _rounds_played(later)
        shift = max(ours)[0] + 1 - min(theirs)[0] if ours & theirs else 0
        last = max((number + shift for number, _player in theirs), default=0)
        size = {
            "ends_on": max(kept.ends_on, later.ends_on),
            "rounds": kept.rounds and max(kept.rounds, last),
        }
        return _join(journal, kept, later, shift, size)


def _rounds_played(tournament: Tournament) -> set[tuple[int, int]]:
    seats = Seat.objects.filter(game__in=tournament.games.counted().exclude(round=None))
    played: Any = seats.values_list("game__round", "player")
    return {*played, *tournament.byes.values_list("round", "player")}


def _join(
    journal: Journal, kept: Tournament, other: Tournament, shift: int, size: dict[str, Any]
) -> Change:
    for each in (kept, other):
        _check_plain(each, "other")
    if Game.including_unpublished.filter(tournament=other, batch__is_published=False).exists():
        raise Conflict(_("A file is being imported. Try again in a few minutes."))
    twice = other.entries.filter(player__in=kept.entries.values("player"))
    entered_twice = list(twice.values_list("player", flat=True))
    entries = other.entries.exclude(player__in=entered_twice)
    moved = _move(journal, other, kept, other.games.all(), other.byes.all(), entries, shift)
    moved.update(tournament=kept.pk, other=other.pk)
    event = TournamentsJoined(
        **moved,
        before=_resize(kept, **size),
        entered_twice=entered_twice,
        removed=remove(other),
    )
    return journal.log(event, kept.ladder)


def split_tournament(
    tournament: Tournament,
    name: str = "",
    from_day: date | None = None,
    from_round: int | None = None,
    *,
    by: Actor,
    reason: str = "",
) -> Tournament:
    """Makes a new tournament of the games from that day or round on. No rating moves."""
    with changing(by, reason) as journal:
        tournament = latest_tournament(tournament)
        _check_plain(tournament)
        if from_day and from_round is None:
            start = datetime.combine(from_day, time(), timezone.get_current_timezone())
            field, later = "from_day", tournament.games.filter(played_at__gte=start)
        elif from_round is not None and not from_day:
            field, later = "from_round", tournament.games.filter(round__gte=from_round)
        else:
            raise Refusal(_("Give a day or a round, one or the other."), "from_day")
        earlier = tournament.games.exclude(pk__in=later.values("pk"))
        if not (earlier.exists() and later.exists()):
            raise Refusal(_("That would leave one of the two without any games."), field)

        first, last = _days(later)
        other = create_tournament(
            tournament.ladder,
            name or tournament.name,
            first,
            max(last, tournament.ends_on),
            k=tournament.k,
            tie_breaks=tournament.tie_breaks,
            table_size=tournament.table_size,
            place_points=tournament.place_points,
            by=by,
        )
        shift = min(1 - (later.aggregate(first=Min("round"))["first"] or 1), 0)
        played = earlier.aggregate(last=Max("round"))["last"]
        size = {
            "ends_on": max(_days(earlier)[1], tournament.starts_on),
            "rounds": tournament.rounds and min(played or tournament.rounds, tournament.rounds),
        }
        players = [Seat.objects.filter(game__in=part).values("player") for part in (earlier, later)]
        entries = tournament.entries.filter(player__in=players[1]).exclude(player__in=players[0])
        byes = _later_byes(tournament, earlier, later)
        moved = _move(journal, tournament, other, later, byes, entries, shift)
        journal.log(TournamentSplit(before=_resize(tournament, **size), **moved), other.ladder)
        return other


def _days(games: QuerySet[Game]) -> list[date]:
    times = games.aggregate(Min("played_at"), Max("played_at"))
    return [timezone.localdate(moment) for moment in times.values()]


def _later_byes(
    tournament: Tournament, earlier: QuerySet[Game], later: QuerySet[Game]
) -> QuerySet[Bye]:
    """Where both parts have its round, a bye stays if its player was missed in the earlier one."""

    def misses(games: QuerySet[Game], bye: Bye) -> bool:
        own = games.filter(seats__player=bye.player_id)
        return own.exists() and not own.filter(round=bye.round).exists()

    byes = tournament.byes.filter(round__in=later.values("round"))
    shared = byes.filter(round__in=earlier.values("round"))
    return byes.exclude(pk__in=[bye.pk for bye in shared if misses(earlier, bye)])


def _move(
    journal: Journal,
    source: Tournament,
    target: Tournament,
    games: QuerySet[Game],
    byes: QuerySet[Bye],
    entries: QuerySet[Entry],
    shift: int,
) -> dict[str, Any]:
    """Returns what a `Regrouping` says of it."""
    parts: dict[str, QuerySet[Any]] = {"games": games, "byes": byes, "entries": entries}
    ids = {name: sorted(rows.values_list("pk", flat=True)) for name, rows in parts.items()}
    games = Game.objects.filter(pk__in=id_list(ids["games"]))
    if since := games.aggregate(first=Min("played_at"))["first"]:
        journal.mark_stale(source.ladder, since)
    games.update(tournament=target, round=F("round") + shift, version=F("version") + 1)
    Bye.objects.filter(pk__in=ids["byes"]).update(tournament=target, round=F("round") + shift)
    Entry.objects.filter(pk__in=ids["entries"]).update(tournament=target, seed=None)
    return {"tournament": source.pk, "other": target.pk, "shift": shift, **ids}


def _resize(tournament: Tournament, **values: Any) -> dict[str, Any]:
    """Returns what it had, as JSON."""
    Tournament.objects.filter(pk=tournament.pk).update(**values)
    days = {"starts_on": str(tournament.starts_on), "ends_on": str(tournament.ends_on)}
    return days | {"rounds": tournament.rounds}
