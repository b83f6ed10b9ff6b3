"""One function for each write to a tournament and its entries. Rounds are in `round_actions`.

K is changed with `ladder.actions.settings.change_k`, because that moves ratings.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _, ngettext

from core.refusals import Conflict, Refusal
from ladder.events.journal import Journal, changing
from ladder.kinds.checks import EARLIEST
from ladder.models import Actor, Change, Game, Ladder, Seat
from players.models import Player
from players.spelling import UNSTORABLE
from tournaments.brackets.seeding import seed_latecomers
from tournaments.drawing import fit_in
from tournaments.editions import add_tournament, edition_on
from tournaments.events import (
    PlayersEntered,
    PlayerWithdrawn,
    RoundPaired,
    TournamentCreated,
    TournamentDeleted,
    TournamentEdited,
    TournamentEvent,
)
from tournaments.formats import DIVIDED, FORMATS
from tournaments.formats.base import Format
from tournaments.leagues.entries import check_no_other_division, divisions_left_by
from tournaments.leagues.parts import hand_down, with_parts
from tournaments.models import FIRST_STAGE, MOST_ENTRIES, MOST_ROUNDS, Entry, Tournament
from tournaments.sizes import check_resized, check_sizes
from tournaments.teams import captains_in, teammates_of
from tournaments.tiebreaks import possible_tie_breaks

EDITABLE = (
    "name",
    "starts_on",
    "ends_on",
    "format",
    "rounds",
    "tie_breaks",
    "signup_open",
    "trusts_reports",
    "third_place",
    "movers",
    "team_size",
    "table_size",
    "place_points",
)
LONGEST_NAME = 120
LAST_YEAR = 2999


def log(
    journal: Journal,
    event: type[TournamentEvent],
    tournament: Tournament,
    *players: Player,
    **details: Any,
) -> Change:
    ids = [player.pk for player in players]
    return journal.log(event(tournament=tournament.pk, players=ids, **details), tournament.ladder)


def latest_tournament(tournament: Tournament) -> Tournament:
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
    format: str = Format.key,
    rounds: int | None = None,
    tie_breaks: Sequence[str] = (),
    signup_open: bool = False,
    trusts_reports: bool = False,
    third_place: bool = False,
    team_size: int | None = None,
    table_size: int | None = None,
    place_points: Sequence[float] = (),
    by: Actor,
) -> Tournament:
    details = {
        "format": format,
        "third_place": third_place,
        "rounds": rounds,
        "tie_breaks": list(tie_breaks),
        "signup_open": signup_open,
        "trusts_reports": trusts_reports,
        "team_size": team_size,
        "table_size": table_size,
        "place_points": list(place_points),
    }
    wanted = Tournament(
        ladder=ladder, name=name, starts_on=starts_on, ends_on=ends_on or starts_on, **details
    )
    with changing(by) as journal:
        if ladder.is_archived:
            raise Refusal(_("%s is archived, and takes no new tournaments.") % ladder, "ladder")
        _check(wanted)
        details |= {"rounds": wanted.rounds, "table_size": wanted.table_size}
        tournament = add_tournament(ladder, wanted.name, starts_on, wanted.ends_on, k, **details)
        log(journal, TournamentCreated, tournament)
    return tournament


def edit_tournament(tournament: Tournament, *, by: Actor, **changes: Any) -> Tournament:
    """Changes any of `EDITABLE`, and leaves the rest. The address stays, so that links do."""
    if unknown := changes.keys() - set(EDITABLE):
        raise TypeError(f"Not editable: {sorted(unknown)}")
    with changing(by) as journal:
        old, new = latest_tournament(tournament), latest_tournament(tournament)
        if old.rules.is_casual:
            if changes:
                raise Refusal(_("A club night is set up on its own page."))
            return old
        for name, value in changes.items():
            setattr(new, name, value)
        _check(new)
        check_resized(old, new)
        paired = new.boards.aggregate(last=Max("round"))["last"] or 0
        if paired and not new.rules.can_keep_boards_of(old.rules):
            raise Refusal(_("Take back the pairings before you change to this format."), "format")
        if new.rounds and new.rounds < paired:
            raise Refusal(_("Round %d has already been paired.") % paired, "rounds")
        if changed := [name for name in EDITABLE if getattr(old, name) != getattr(new, name)]:
            new.save(update_fields=changed)
            hand_down(old, new, changed)
            log(
                journal,
                TournamentEdited,
                new,
                before=_logged(old, changed),
                after=_logged(new, changed),
            )
    return new


def _logged(tournament: Tournament, names: list[str]) -> dict[str, Any]:
    values = {name: getattr(tournament, name) for name in names}
    return {name: str(v) if isinstance(v, date) else v for name, v in values.items()}


def _check(tournament: Tournament) -> None:
    tournament.name = " ".join(tournament.name.split())
    if not 0 < len(tournament.name) <= LONGEST_NAME:
        raise Refusal(
            ngettext(
                "A name needs from 1 to %d character.",
                "A name needs from 1 to %d characters.",
                LONGEST_NAME,
            )
            % LONGEST_NAME,
            "name",
        )
    if UNSTORABLE.search(tournament.name):
        raise Refusal(_("A name cannot hold control characters."), "name")
    for field in ("starts_on", "ends_on"):
        if not EARLIEST.year <= getattr(tournament, field).year <= LAST_YEAR:
            message = _("The year must be from %(first)d to %(last)d.")
            raise Refusal(message % {"first": EARLIEST.year, "last": LAST_YEAR}, field)
    if tournament.ends_on < tournament.starts_on:
        raise Refusal(_("The last day cannot be before the first."), "ends_on")
    if tournament.rounds is not None and not 1 <= tournament.rounds <= MOST_ROUNDS:
        raise Refusal(
            ngettext(
                "A tournament has from 1 to %d round.",
                "A tournament has from 1 to %d rounds.",
                MOST_ROUNDS,
            )
            % MOST_ROUNDS,
            "rounds",
        )
    is_divided = tournament.pk and tournament.parts.filter(stage=FIRST_STAGE).exists()
    if tournament.format not in (DIVIDED if is_divided else FORMATS):
        message = _("The format must be one of: %s.")
        raise Refusal(message % ", ".join(DIVIDED if is_divided else FORMATS), "format")
    if not tournament.rules.takes_round_count:
        tournament.rounds = None
    check_sizes(tournament, tournament.ladder.kind)
    if misfit := tournament.rules.misfit(tournament):
        raise Refusal(misfit, "format")
    kind = tournament.ladder.kind
    possible = [each.key for each in possible_tie_breaks(kind, tournament.team_size)]
    if not set(tournament.tie_breaks) <= set(possible):
        raise Refusal(_("The tie-breaks must be among: %s.") % ", ".join(possible), "tie_breaks")
    if len(set(tournament.tie_breaks)) < len(tournament.tie_breaks):
        raise Refusal(_("Choose each tie-break only once."), "tie_breaks")
    twins = Tournament.objects.filter(
        ladder=tournament.ladder, name=tournament.name, starts_on=tournament.starts_on
    )
    if twins.exclude(pk=tournament.pk).exists():
        raise Conflict(_("A tournament of this name already starts on that day."), "name")


def delete_tournament(tournament: Tournament, *, by: Actor, reason: str = "") -> Change:
    with changing(by, reason) as journal:
        tournament = latest_tournament(tournament)
        if game := Game.including_unpublished.filter(tournament__in=with_parts(tournament)).first():
            message = _("A tournament with games cannot be deleted, and game %d is in this one.")
            raise Refusal(message % game.pk)
        if tournament.is_division:
            message = _("To remove a division or a group, change who plays where in %s.")
            raise Refusal(message % tournament.parent)
        change = log(
            journal,
            TournamentDeleted,
            tournament,
            name=tournament.name,
            parent=tournament.parent_id,
        )
        tournament.delete()
        return change


def enter(tournament: Tournament, players: Iterable[Player], *, by: Actor) -> list[Player]:
    """Enters players, early or late, or brings them back. Returns those who were not in."""
    with changing(by) as journal:
        tournament = latest_tournament(tournament)
        if entered := add_entries_with_event(tournament, players):
            log(journal, PlayersEntered, tournament, *entered)
            fit_latecomers(journal, tournament, [player.pk for player in entered])
            for division, returning in divisions_left_by(tournament, entered).items():
                enter(division, returning, by=by)
    return entered


def fit_latecomers(journal: Journal, tournament: Tournament, latecomers: list[int]) -> None:
    """Gives those who have just been entered their games among what is paired already."""
    if tournament.team_size:  # Whoever has no team yet has to wait for one.
        captains = captains_in(tournament)
        latecomers = sorted({captains[pk] for pk in latecomers if pk in captains})
    players = Player.objects.in_bulk(latecomers)
    seed_latecomers(tournament, [players[pk] for pk in latecomers])
    if not (latecomers and tournament.rules.redraws_for_latecomers):
        return
    if new := fit_in(tournament, latecomers):
        log(journal, RoundPaired, tournament, round=new[0], last_round=new[-1])


def add_entries_with_event(tournament: Tournament, players: Iterable[Player]) -> list[Player]:
    """`add_entries`, by which whoever enters a division enters its event too."""
    entered = add_entries(tournament, players)
    if entered and tournament.parent and tournament.is_division:
        check_no_other_division(tournament.parent, tournament, entered)
        add_entries(tournament.parent, entered)
    return entered


def add_entries(tournament: Tournament, players: Iterable[Player]) -> list[Player]:
    """The storing part of `enter`, for writes that log something else."""
    withdrawn = dict(tournament.entries.values_list("player", "is_withdrawn"))
    entering = [player for player in dict.fromkeys(players) if withdrawn.get(player.pk, True)]
    new = [player for player in entering if player.pk not in withdrawn]
    if new and len(withdrawn) + len(new) > MOST_ENTRIES:
        raise Refusal(
            ngettext(
                "A tournament takes at most %d entry.",
                "A tournament takes at most %d entries.",
                MOST_ENTRIES,
            )
            % MOST_ENTRIES,
            "players",
        )
    ids = [player.pk for player in entering]
    if merged := Player.objects.filter(pk__in=ids, merged_into__isnull=False).first():
        raise Conflict(_("%s has been merged into another player.") % merged, "players")
    teammates_of(tournament, entering).update(is_withdrawn=False)
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in new)
    return entering


def check_takes_signups(tournament: Tournament) -> None:
    if not latest_tournament(tournament).takes_signups:
        raise Refusal(_("Sign-up is closed. Ask an organiser to enter you."))


def sign_up(tournament: Tournament, player: Player, *, by: Actor) -> None:
    """A player's own entry, which the tournament has to be open for."""
    with changing(by):
        check_takes_signups(tournament)
        enter(tournament, [player], by=by)


def leave(tournament: Tournament, player: Player, *, by: Actor) -> None:
    """A player's own withdrawal, which is open until an organiser closes sign-up."""
    with changing(by):
        if not latest_tournament(tournament).takes_withdrawals:
            raise Refusal(_("Sign-up is closed. Ask an organiser to withdraw you."))
        withdraw(tournament, player, by=by)


def withdraw(tournament: Tournament, player: Player, *, by: Actor, reason: str = "") -> Change:
    """The player is not paired again. Results stay, and without any the entry just goes.

    A fixed team leaves as one, and leaving an event is leaving its parts.
    """
    with changing(by, reason) as journal:
        tournament = latest_tournament(tournament)
        entry = tournament.entries.filter(player=player).first()
        team = teammates_of(tournament, [player])
        players = [player, *(mate.player for mate in team if mate.player_id != player.pk)]
        has_part = (
            Seat.objects.filter(
                player__in=players, game__tournament=tournament, game__is_void=False
            ).exists()
            or tournament.boards.seating(player).exists()
            or tournament.byes.filter(player__in=players).exists()
            or team.filter(seed__isnull=False).exists()
        )
        entered = tournament.parts.filter(entries__player=player, entries__is_withdrawn=False)
        changes = [withdraw(part, player, by=by) for part in entered]
        if changes and not entry:
            return changes[-1]
        if entry.is_withdrawn if entry else not has_part:
            raise Conflict(_("%s is not playing in this tournament.") % player, "player")
        if has_part or tournament.parts.filter(entries__player=player).exists():
            gone = {"is_withdrawn": True, "withdrawn_at": timezone.now()}
            tournament.entries.update_or_create(player=player, defaults=gone)
            team.update(**gone)
        else:
            team.delete()
        return log(journal, PlayerWithdrawn, tournament, *players)


def tournament_called(ladder: Ladder, text: str, day: date, k: float | None, *, by: Actor) -> int:
    """The id of the tournament that a game means by this name or slug. With a K, it may be new.

    Without one, a mistyped name would quietly rate the game with the wrong K.
    """
    if found := edition_on(ladder, text, day) or ladder.tournaments.filter(slug=text).first():
        return found.pk
    if k is not None:
        return create_tournament(ladder, text, day, k=k, by=by).pk
    message = _("This ladder has no tournament “%(name)s” around %(day)s. Create it first.")
    raise Refusal(message % {"name": text, "day": day})
