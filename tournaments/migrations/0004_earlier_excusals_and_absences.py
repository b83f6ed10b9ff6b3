from typing import Any

from django.db import migrations
from django.db.models import Exists, Min, OuterRef, Q


def mark_excusals(apps: Any, schema_editor: Any) -> None:
    """No pairing gave a bye in a round without boards, a half point, or in a Swiss no point."""
    boards = apps.get_model("tournaments", "Board").objects.filter(
        tournament=OuterRef("tournament"), round=OuterRef("round")
    )
    by_hand = ~Exists(boards) | Q(points=0.5) | Q(points=0, tournament__format="swiss")
    apps.get_model("tournaments", "Bye").objects.filter(by_hand).update(is_excused=True)


def recount_absences(apps: Any, schema_editor: Any) -> None:
    """Histories hold a draw where neither side came, until they are replayed."""
    games = apps.get_model("ladder", "Game").objects.filter(unrated="forfeit", outcome="draw")
    for ladder, since in games.values_list("ladder").annotate(Min("played_at")):
        apps.get_model("ladder", "StaleMark").objects.create(ladder_id=ladder, since=since)


class Migration(migrations.Migration):
    dependencies = [
        ("ladder", "0003_stable_names_in_rows"),
        ("tournaments", "0003_tie_breaks_and_excusals"),
    ]

    operations = [
        migrations.RunPython(mark_excusals, migrations.RunPython.noop),
        migrations.RunPython(recount_absences, migrations.RunPython.noop),
    ]
