"""Which tournament each of a file's byes scores in."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from core.bulk import id_list
from desk.imports import findings
from desk.imports.parsing.games import Reading
from desk.imports.planning.editions import Edition
from players.spelling import name_key
from tournaments.models import Bye


def place_byes(reading: Reading, editions: Sequence[Edition]) -> None:
    """Gives the editions the byes that the site lacks. They still hold all of the file's rows."""
    named = defaultdict(list)
    for edition in editions if reading.byes else ():
        named[name_key(edition.rows[0].tournament)].append(edition)
    stored = Bye.objects.filter(tournament__in=id_list(e.stored.pk for e in editions if e.stored))
    rows = stored.values_list("tournament", "round", "player", "points") if named else ()
    known = {(tournament, round, player): points for tournament, round, player, points in rows}
    for bye in reading.byes:
        day = bye.played_at.astimezone(reading.zone).date()
        if not (near := named[name_key(bye.tournament)]):
            continue
        edition = min(near, key=lambda e: max(e.starts_on - day, day - e.ends_on))
        bye.name, bye.round = reading.resolver.names[bye.mention], bye.round + edition.shift
        key = (edition.stored.pk if edition.stored else id(edition), bye.round, bye.name.player_id)
        if key not in known:
            known[key] = bye.points
            edition.byes.append(bye)
        elif known[key] != bye.points:
            text = _("This bye stays worth %g. It can be changed on the page of its round.")
            reading.findings.add(findings.ODD, bye.sheet, bye.line, text % known[key])
