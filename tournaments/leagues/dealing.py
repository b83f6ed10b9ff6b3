"""Dealing an event's entrants into divisions or groups, at first and whenever that changes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any

from django.db.models import F, Q
from django.utils.translation import gettext as _, ngettext

from core.refusals import Conflict, Refusal
from core.stock_phrases import translated
from core.words import gettext_noop
from ladder.events.base import Difference
from ladder.events.journal import Journal, changing
from ladder.models import Actor, Change, Game, Seat
from players.models import Player
from tournaments.actions import (
    add_entries,
    edit_tournament,
    fit_latecomers,
    latest_tournament,
    log,
    withdraw,
)
from tournaments.drawing import clear_rounds, draw_rounds
from tournaments.events import TournamentEvent, stored_tournament
from tournaments.formats import DIVIDED, FORMATS
from tournaments.formats.divided import Divisions
from tournaments.leagues.parts import add_part
from tournaments.models import FINAL_STAGE, FIRST_STAGE, Entry, Tournament
from tournaments.rounds import Schedule, entrant_ratings
from tournaments.tables import Table
from tournaments.teams import captain_for, captains_in, teams_of
from tournaments.teams.actions import add_team

MOST_DIVISIONS = 100

Lineup = list[list[int]]  # The entrants' ids in each division, from the top.


class Dealt(TournamentEvent):
    action = "tournament.dealt"
    title = gettext_noop("Dealt the players of %(tournament)s")
    undo_title = gettext_noop("Took back a dealing of the players of %(tournament)s")
    before: Lineup
    after: Lineup
    # The event's own before, and those of its first division.
    format: str
    rounds: int | None
    part_format: str

    def differences(self) -> Iterable[Difference]:
        event = Tournament.objects.filter(pk=self.tournament).first()
        rules = DIVIDED.get(event.format if event and self.after else self.format, Divisions())
        before, after = (
            {pk: translated(rules.label_of(n)) for n, ids in enumerate(lineup, 1) for pk in ids}
            for lineup in (self.before, self.after)
        )
        for player in Player.objects.filter(pk__in=self.players).by_name():
            yield Difference(str(player), before.get(player.pk, "—"), after.get(player.pk, "—"))

    def undo(self, by: Actor, reason: str) -> Change:
        with changing(by, reason) as journal:
            event = stored_tournament(self.tournament)
            if lineup_of(event) != self.after:
                raise Conflict(_("Who plays where has changed since."))
            return _rearrange(
                journal, event, self.before, self.format, self.rounds, self.part_format
            )


def divisions_of(event: Tournament) -> list[Tournament]:
    parts = event.parts.filter(stage=FIRST_STAGE)
    return list(parts.select_related("ladder").in_order_of_parts())


def kind_of(event: Tournament) -> str:
    """Whether it has divisions or groups, or else would get."""
    return event.format if event.rules.is_divided else Divisions.key


def lineup_of(event: Tournament) -> Lineup:
    """Whoever is entered or has played, unless they have withdrawn."""
    playing: dict[int, set[int]] = {division.pk: set() for division in divisions_of(event)}
    entries = Entry.objects.filter(tournament__in=playing)
    if event.team_size:
        entries = entries.filter(player=F("captain"))
    else:
        seats = Seat.objects.filter(game__in=Game.objects.counted().filter(tournament__in=playing))
        for division, player in seats.values_list("game__tournament", "player").distinct():
            playing[division].add(player)
    for entry in entries:
        own = playing[entry.tournament_id]
        (own.discard if entry.is_withdrawn else own.add)(entry.player_id)
    return [sorted(ids) for ids in playing.values()]


def entrants_by_rating(event: Tournament) -> dict[int, float]:
    """Everyone who plays in the event or waits for a place, strongest first, with their ratings."""
    table = Table(event)
    entered = [pk for pk in table.entered if pk not in table.withdrawn]
    entrants = list(dict.fromkeys(chain(entered, *lineup_of(event))))
    ratings = entrant_ratings(event, entrants, captains_in(event))
    return dict(sorted(ratings.items(), key=lambda pair: -pair[1]))


def deal_by_rating(event: Tournament, kind: str, count: int) -> Lineup:
    """A proposal, for `deal`."""
    seeded = list(entrants_by_rating(event))
    if len(seeded) < 2 * count:
        message = _("Each of %(count)d needs two entrants, and there are %(entrants)d in all.")
        raise Refusal(message % {"count": count, "entrants": len(seeded)}, "count")
    return DIVIDED[kind].deal(seeded, count)


def check_divisible(event: Tournament) -> None:
    if event.parent_id:
        raise Refusal(_("This is a part of %s, and cannot be divided again.") % event.parent)
    if event.rules.is_casual:
        raise Refusal(_("A club night has no divisions."))
    if event.parts.filter(stage=FINAL_STAGE).exists():
        raise Refusal(_("The knockout has been drawn. Delete it before you deal again."))
    if not event.rules.is_divided and (event.boards.exists() or event.games.counted().exists()):
        raise Refusal(_("A tournament can be divided only before it has pairings or games."))


def deal(
    event: Tournament,
    divisions: Sequence[Sequence[Player]],
    *,
    kind: str | None = None,
    format: str | None = None,
    movers: int | None = None,
    by: Actor,
) -> Change:
    """Makes these the event's divisions, from the top. Any member stands for a fixed team.

    `format` is that of any new divisions. Whoever is left out waits for a place.
    """
    with changing(by) as journal:
        event = latest_tournament(event)
        check_divisible(event)
        kind = kind or kind_of(event)
        if event.rules.is_divided and kind != event.format:
            raise Refusal(_("Divisions cannot become groups, nor groups divisions."), "kind")
        lineup = [[captain_for(event, player).pk for player in own] for own in divisions]
        check_lineup(event, lineup, DIVIDED[kind])
        if movers is not None:
            event = edit_tournament(event, movers=movers, by=by)
        return _rearrange(journal, event, lineup, kind, None, format or usual_format(event))


def usual_format(event: Tournament) -> str:
    """That of a new division: its neighbour's, or the event's own."""
    return divisions[-1].format if (divisions := divisions_of(event)) else event.format


def check_lineup(event: Tournament, lineup: Lineup, rules: Divisions) -> None:
    if not 1 <= len(lineup) <= MOST_DIVISIONS:
        raise Refusal(
            ngettext(
                "There can be from 1 to %d division or group.",
                "There can be from 1 to %d divisions or groups.",
                MOST_DIVISIONS,
            )
            % MOST_DIVISIONS
        )
    stored = lineup_of(event)
    for position, ids in enumerate(lineup, 1):
        if len(ids) < 2 and stored[position - 1 : position] != [sorted(ids)]:
            raise Refusal(
                _("%s needs at least two entrants.") % translated(rules.label_of(position))
            )
    if twice := [pk for pk, times in Counter(chain(*lineup)).items() if times > 1]:
        entrant = event.entrant(Player.objects.get(pk=twice[0]))
        raise Refusal(_("%s is in the list twice.") % entrant)


def _rearrange(
    journal: Journal,
    event: Tournament,
    lineup: Lineup,
    format: str,
    rounds: int | None,
    part_format: str,
) -> Change:
    """`format` and `rounds` become the event's own."""
    before, divisions = lineup_of(event), divisions_of(event)
    earlier: dict[str, Any] = {"format": event.format, "rounds": event.rounds}
    earlier["part_format"] = usual_format(event)
    part_rounds = divisions[-1].rounds if divisions else event.rounds
    event.format, event.rounds = format, rounds
    event.save(update_fields=["format", "rounds"])
    for position in range(len(divisions) + 1, len(lineup) + 1):
        label = DIVIDED[format].label_of(position)
        division = add_part(event, label, position=position, format=part_format, rounds=part_rounds)
        check_part(division)
        divisions.append(division)

    placed = set(chain(*before))
    admit(event, [pk for pk in chain(*lineup) if pk not in placed], event)
    moved: set[int] = set()
    changes = zip_longest(before, lineup, fillvalue=list[int]())
    for division, (old, new) in zip(divisions, changes, strict=True):
        moved |= {*old} ^ {*new}
        _seat(journal, event, division, old, new)
    for division in divisions[len(lineup) :]:
        if game := Game.including_unpublished.filter(tournament=division).first():
            message = _("%(division)s cannot be removed, because game %(game)d is in it.")
            raise Refusal(message % {"division": division.label, "game": game.pk})
        division.delete()
    players = Player.objects.filter(pk__in=moved)
    return log(journal, Dealt, event, *players, before=before, after=lineup_of(event), **earlier)


def check_part(part: Tournament) -> None:
    if part.format not in FORMATS:
        raise Refusal(_("The format must be one of: %s.") % ", ".join(FORMATS), "format")
    if misfit := part.rules.misfit(part):
        raise Refusal(misfit, "format")
    if part.rules.seats_several and not part.table_size:
        part.table_size = part.ladder.kind.usual_table
        part.save(update_fields=["table_size"])


def _seat(
    journal: Journal, event: Tournament, division: Tournament, old: list[int], new: list[int]
) -> None:
    """Pairings without any result are made afresh. Otherwise newcomers are fitted in."""
    leaving, joining = [pk for pk in old if pk not in new], [pk for pk in new if pk not in old]
    if not (leaving or joining):
        return
    schedule = Schedule(division)
    starts_afresh = division.rules.can_start_afresh(schedule)
    if starts_afresh:
        clear_rounds(division, 1)
    admit(division, joining, event)
    if not starts_afresh:
        fit_latecomers(journal, division, joining)
    for player in Player.objects.filter(pk__in=leaving):
        if player.pk in schedule.table.results.player:
            message = _("%(player)s has played in %(division)s. Withdraw them there first.")
            raise Refusal(message % {"player": event.entrant(player), "division": division.label})
        if division.rules.redraws_for_latecomers:  # Nobody else's games depend on theirs.
            division.boards.filter(Q(first=player) | Q(second=player)).delete()
        if starts_afresh or division.rules.redraws_for_latecomers:
            division.byes.filter(player=player).delete()
        withdraw(division, player, by=journal.by)
    if leaving:  # A round that has lost its only board is no round, and nobody rests in it.
        left = [round.number for round in Schedule(division).rounds]
        division.byes.filter(is_excused=False).exclude(round__in=left).delete()
    if starts_afresh and schedule.rounds and len(new) > 1:
        fresh = Schedule(division)
        draw_rounds(fresh, to_end=division.rules.can_pair_ahead(fresh))


def admit(tournament: Tournament, entrants: Sequence[int], source: Tournament) -> None:
    """Enters them in this order, in the teams that they have in `source`."""
    teams, players = teams_of(source), Player.objects.in_bulk(entrants)
    if len(players) < len(entrants):
        raise Conflict(_("One of these players has been deleted."))
    add_entries(tournament, [players[pk] for pk in entrants])
    for pk in entrants:
        if pk in teams:
            add_team(tournament, teams[pk])
