"""One function for each write to a tournament and its entries. Rounds are in `round_writes`.

K is changed with `ladder.writes.ladders.change_k`, because that moves ratings.
"""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import Max, Q
from django.utils.translation import gettext as _

from ladder.models import Actor, Change, Game, Ladder, Seat
from ladder.systems.checks import EARLIEST
from ladder.writes.log import Journal, changing
from players.models import Player
from players.refusals import Conflict, Refusal
from players.spelling import UNSTORABLE
from tournaments.editions import add_tournament
from tournaments.models import MOST_ENTRIES, MOST_ROUNDS, Entry, Tournament

EDITABLE = ("name", "starts_on", "ends_on", "format", "rounds", "signup_open")
LONGEST_NAME = 120
LAST_YEAR = 2999


def log(
    journal: Journal, action: str, tournament: Tournament, *players: Player, **details: Any
) -> Change:
    ids = [player.pk for player in players]
    details |= {"event": tournament.pk} | ({"players": ids} if ids else {})
    return journal.log_about(f"tournament.{action}", ids, [tournament.ladder], **details)


def latest(tournament: Tournament) -> Tournament:
    """The tournament as it is now that this write has its turn."""
    found = Tournament.objects.select_related("ladder").filter(pk=tournament.pk).first()
    if found is None:
        raise Conflict(_("This tournament has been deleted."))
    return found


def create_tournament(
    ladder: Ladder,
    name: str,
    starts_on: date,
    ends_on: date | None = None,
    *,
    k: float = 1,
    format: str = Tournament.Format.UNPAIRED,
    rounds: int | None = None,
    signup_open: bool = False,
    by: Actor,
) -> Tournament:
    details = {"format": format, "rounds": rounds, "signup_open": signup_open}
    wanted = Tournament(
        ladder=ladder, name=name, starts_on=starts_on, ends_on=ends_on or starts_on, **details
    )
    with changing(by) as journal:
        if ladder.is_archived:
            raise Refusal(_("%s is archived, and takes no new tournaments.") % ladder, "ladder")
        _check(wanted)
        tournament = add_tournament(ladder, wanted.name, starts_on, wanted.ends_on, k, **details)
        log(journal, "created", tournament)
    return tournament


def edit_tournament(tournament: Tournament, *, by: Actor, **changes: Any) -> Tournament:
    """Changes any of `EDITABLE`, and leaves the rest. The address stays, so that links do."""
    if unknown := changes.keys() - set(EDITABLE):
        raise TypeError(f"Not editable: {sorted(unknown)}")
    with changing(by) as journal:
        old, new = latest(tournament), latest(tournament)
        for name, value in changes.items():
            setattr(new, name, value)
        _check(new)
        paired = new.pairings.aggregate(last=Max("round"))["last"] or 0
        if new.rounds and new.rounds < paired:
            raise Refusal(_("Round %d has already been paired.") % paired, "rounds")
        if changed := [name for name in EDITABLE if getattr(old, name) != getattr(new, name)]:
            new.save(update_fields=changed)
            log(journal, "edited", new, before=_logged(old, changed), after=_logged(new, changed))
    return new


def _logged(tournament: Tournament, names: list[str]) -> dict[str, Any]:
    values = {name: getattr(tournament, name) for name in names}
    return {name: str(v) if isinstance(v, date) else v for name, v in values.items()}


def _check(tournament: Tournament) -> None:
    tournament.name = " ".join(tournament.name.split())
    if not 0 < len(tournament.name) <= LONGEST_NAME:
        raise Refusal(_("A name needs from 1 to %d characters.") % LONGEST_NAME, "name")
    if UNSTORABLE.search(tournament.name):
        raise Refusal(_("A name cannot hold control characters."), "name")
    for field in ("starts_on", "ends_on"):
        if not EARLIEST.year <= getattr(tournament, field).year <= LAST_YEAR:
            message = _("The year must be from %(first)d to %(last)d.")
            raise Refusal(message % {"first": EARLIEST.year, "last": LAST_YEAR}, field)
    if tournament.ends_on < tournament.starts_on:
        raise Refusal(_("The last day cannot be before the first."), "ends_on")
    if tournament.rounds is not None and not 1 <= tournament.rounds <= MOST_ROUNDS:
        raise Refusal(_("A tournament has from 1 to %d rounds.") % MOST_ROUNDS, "rounds")
    if tournament.format not in Tournament.Format.values:
        message = _("The format must be one of: %s.")
        raise Refusal(message % ", ".join(Tournament.Format.values), "format")
    if tournament.is_paired and not tournament.ladder.system.two_player:
        raise Refusal(_("Only tournaments on two-player ladders can be paired."), "format")
    twins = Tournament.objects.filter(
        ladder=tournament.ladder, name=tournament.name, starts_on=tournament.starts_on
    )
    if twins.exclude(pk=tournament.pk).exists():
        raise Conflict(_("A tournament of this name already starts on that day."), "name")


def delete_tournament(tournament: Tournament, *, by: Actor) -> Change:
    with changing(by) as journal:
        tournament = latest(tournament)
        if game := Game.including_unpublished.filter(event=tournament).first():
            message = _("A tournament with games cannot be deleted, and game %d is in this one.")
            raise Refusal(message % game.pk)
        change = log(journal, "deleted", tournament, name=tournament.name)
        tournament.delete()
        return change


def enter(tournament: Tournament, players: Iterable[Player], *, by: Actor) -> list[Player]:
    """Enters players, early or late, or brings them back. Returns those who were not in."""
    with changing(by) as journal:
        tournament = latest(tournament)
        if entered := add_entries(tournament, players):
            log(journal, "entered", tournament, *entered)
    return entered


def add_entries(tournament: Tournament, players: Iterable[Player]) -> list[Player]:
    """The storing part of `enter`, for writes that log something else."""
    withdrawn = dict(tournament.entries.values_list("player", "is_withdrawn"))
    entering = [player for player in dict.fromkeys(players) if withdrawn.get(player.pk, True)]
    new = [player for player in entering if player.pk not in withdrawn]
    if new and len(withdrawn) + len(new) > MOST_ENTRIES:
        raise Refusal(_("A tournament takes at most %d entries.") % MOST_ENTRIES, "players")
    ids = [player.pk for player in entering]
    if merged := Player.objects.filter(pk__in=ids, merged_into__isnull=False).first():
        raise Conflict(_("%s has been merged into another player.") % merged, "players")
    tournament.entries.filter(player__in=ids).update(is_withdrawn=False)
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in new)
    return entering


def sign_up(tournament: Tournament, player: Player, *, by: Actor) -> None:
    """A player's own entry, which the tournament has to be open for."""
    with changing(by):
        if not latest(tournament).takes_signups:
            raise Refusal(_("Sign-up is closed. Ask an organiser to enter you."))
        enter(tournament, [player], by=by)


def withdraw(tournament: Tournament, player: Player, *, by: Actor) -> Change:
    """The player is not paired again. Results stay, and without any the entry just goes."""
    with changing(by) as journal:
        tournament = latest(tournament)
        entry = tournament.entries.filter(player=player).first()
        has_part = (
            Seat.objects.filter(player=player, game__event=tournament, game__is_void=False).exists()
            or tournament.pairings.filter(Q(first=player) | Q(second=player)).exists()
            or tournament.byes.filter(player=player).exists()
        )
        if entry.is_withdrawn if entry else not has_part:
            raise Conflict(_("%s is not playing in this tournament.") % player, "player")
        if has_part:
            tournament.entries.update_or_create(player=player, defaults={"is_withdrawn": True})
        elif entry:
            entry.delete()
        return log(journal, "withdrawn", tournament, player)
