import pytest
from django.utils import timezone

from desk.erasing import erase_player
from players.enrolment import create_player
from tests.builders import day, make_ladder
from tournaments.actions import create_tournament, enter


@pytest.mark.django_db
def test_an_erased_player_is_withdrawn_from_unfinished_tournaments_only():
    ladder, ann = make_ladder(), create_player("Ann")
    for name, date in (("Past", day(0).date()), ("Coming", timezone.localdate())):
        enter(create_tournament(ladder, name, date, by=None), [ann], by=None)
    erase_player(ann, by=None)
    entries = ann.entries.values_list("tournament__name", "is_withdrawn")
    assert dict(entries) == {"Past": False, "Coming": True}
