"""Which tournament each of a file's byes scores in."""

from collections import defaultdict
from collections.abc import Sequence

from desk.imports.parsing.games import Reading
from desk.imports.planning.editions import Edition
from players.spelling import name_key
from tournaments.models import Bye


def place_byes(reading: Reading, editions: Sequence[Edition]) -> None:
    """Gives the editions the byes that the site lacks. They still hold all of the file's rows."""
    named = defaultdict(list)
    for edition in editions if reading.byes else ():
        named[name_key(edition.rows[0].tournament)].append(edition)
    stored = Bye.objects.filter(tournament__in=[e.stored.pk for e in editions if e.stored])
    known = set(stored.values_list("tournament", "round", "player")) if named else set()
    for bye in reading.byes:
        day = bye.played_at.astimezone(reading.zone).date()
        if near := named[name_key(bye.tournament)]:
            edition = min(near, key=lambda e: max(e.starts_on - day, day - e.ends_on))
            bye.name = reading.resolver.names[bye.mention]
            key = (edition.stored.pk if edition.stored else id(edition), bye.round)
            if (*key, bye.name.player_id) not in known:
                known.add((*key, bye.name.player_id))
                edition.byes.append(bye)
