"""Which tournament each of a file's byes scores in, and which stored byes the file has dropped."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _

from core.bulk import id_list
from core.words import figure
from desk.imports import findings
from desk.imports.answers import CORRECT
from desk.imports.models import Import
from desk.imports.parsing.games import Reading
from desk.imports.planning.comparing.comparisons import Comparison
from desk.imports.planning.tournaments.editions import Edition
from ladder.models import Ladder
from players.spelling import name_key
from tournaments.editions import distance, edition_on
from tournaments.models import Bye

ByeKey = tuple[int, int, int]  # A tournament, a round and a player.


def editions_with_only_byes(
    ladder: Ladder, reading: Reading, editions: Sequence[Edition]
) -> list[Edition]:
    """The stored tournaments of which the file has no game, but a bye within their days."""
    with_games = {name_key(edition.name) for edition in editions}
    occasions = {
        (bye.tournament, bye.played_at.astimezone(reading.zone).date())
        for bye in reading.byes
        if name_key(bye.tournament) not in with_games
    }
    found = {}
    for name, day in sorted(occasions):
        if (stored := edition_on(ladder, name, day)) and not distance(stored, day, day):
            found[stored.pk] = Edition(name, stored.starts_on, stored.ends_on, stored, stored.k)
    return list(found.values())


def place_byes(reading: Reading, editions: Sequence[Edition]) -> set[ByeKey]:
    """Gives the editions the byes that the site lacks. Returns the keys of all in the file.

    The editions still hold all of the file's rows, with their rounds as written.
    """
    if not reading.byes:
        return set()
    named, rounds = defaultdict(list), {}
    for edition in editions:
        named[name_key(edition.name)].append(edition)
        rounds[id(edition)] = {row.round for row in edition.rows}
    stored = Bye.objects.filter(tournament__in=id_list(e.stored.pk for e in editions if e.stored))
    rows = stored.values_list("tournament", "round", "player", "points")
    known = {(tournament, round, player): points for tournament, round, player, points in rows}
    listed = set()
    for bye in reading.byes:
        day = bye.played_at.astimezone(reading.zone).date()
        if not (near := named[name_key(bye.tournament)]):
            continue
        edition = min(near, key=lambda e: (distance(e, day, day), bye.round not in rounds[id(e)]))
        bye.name, bye.round = reading.resolver.names[bye.mention], bye.round + edition.shift
        key = (edition.stored.pk if edition.stored else id(edition), bye.round, bye.name.player_id)
        listed.add(key)
        if key not in known:
            known[key] = bye.points
            edition.byes.append(bye)
        elif known[key] != bye.points:
            text = _("This bye stays worth %s. It can be changed on the page of its round.")
            reading.findings.add(findings.ODD, bye.sheet, bye.line, text % figure(known[key]))
    return listed


def offer_old_byes(
    ladder: Ladder,
    reading: Reading,
    comparison: Comparison,
    editions: Sequence[Edition],
    listed: set[ByeKey],
) -> list[Bye]:
    """Returns the byes to delete. One that the file has in another tournament is a correction."""
    if reading.findings.counts[findings.BAD]:
        return []  # Such a row may be a bye.
    added = {(bye.round, bye.name.player_id) for edition in editions for bye in edition.byes}
    taken = []
    for bye in _imported_byes(ladder, comparison):
        if (bye.tournament_id, bye.round, bye.player_id) in listed:
            continue
        if (bye.round, bye.player_id) in added:
            is_taken = reading.answers.changed == CORRECT
        else:
            text = _("The bye of %(player)s in round %(round)d of %(tournament)s")
            text %= {"player": bye.player, "round": bye.round, "tournament": bye.tournament}
            reading.findings.add(findings.MISSING, comparison.rows[0].sheet, 0, text)
            is_taken = reading.answers.void_missing
        if is_taken:
            taken.append(bye)
    return taken


def _imported_byes(ladder: Ladder, comparison: Comparison) -> list[Bye]:
    """Those that imports have made, in the rounds that the file is a new version of."""
    byes = Bye.objects.filter(pk__in=id_list(Import.objects.ids_made(ladder, "byes")))
    if not byes.exists():
        return []
    those = comparison.pairs[1]
    those = those[comparison.in_replaced_sheet[those]]
    columns = [comparison.on_site(name, those) for name in ("tournament", "round")]
    rounds = set(map(tuple, np.unique(np.column_stack(columns), axis=0).tolist()))
    byes = byes.filter(tournament__in=id_list({tournament for tournament, _round in rounds}))
    found = byes.select_related("player", "tournament")
    return [bye for bye in found if (bye.tournament_id, bye.round) in rounds]
