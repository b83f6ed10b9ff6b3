"""The rows that a tournament of fixed teams refuses, as it would through any other door."""

from collections.abc import Iterator, Sequence

from core.bulk import id_list
from core.refusals import Refusal
from desk.imports.parsing.games import ImportedGame
from desk.imports.planning.tournaments.editions import Edition
from tournaments.models import Tournament
from tournaments.teams import captains_in
from tournaments.teams.drafts import check_teams_apart


def mixed_team_rows(editions: Sequence[Edition]) -> Iterator[tuple[ImportedGame, str]]:
    """Each with the reason."""
    stored = Tournament.objects.filter(pk__in=id_list(e.stored.pk for e in editions if e.stored))
    captains = {each.pk: captains_in(each) for each in stored.exclude(team_size=None)}
    for edition in editions:
        if not (edition.stored and captains.get(edition.stored.pk)):
            continue
        for row in edition.rows:
            try:
                check_teams_apart(row, captains[edition.stored.pk])
            except Refusal as refusal:
                yield row, refusal.message
