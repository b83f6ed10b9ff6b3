"""Starting ratings get the date on which the log first has them, and the log an index by action."""

import django.utils.timezone
from django.db import migrations, models


def date_from_log(apps, schema_editor):
    merged = apps.get_model("players", "Player").objects.exclude(merged_into=None)
    heirs = dict(merged.values_list("pk", "merged_into"))
    links = apps.get_model("ladder", "ChangedLadder").objects.filter(change__action="ladder.starts")
    dates = {}
    for link in links.select_related("change").order_by("change_id").iterator():
        for player in (int(pk) for pk, start in link.change.details["after"].items() if start):
            while player in heirs:
                player = heirs[player]
            dates.setdefault((link.ladder_id, player), link.change.made_at)

    manager = apps.get_model("ladder", "StartingRating").objects
    starts = list(manager.all())
    for start in starts:
        start.given_at = dates.get((start.ladder_id, start.player_id), start.given_at)
    manager.bulk_update(starts, ["given_at"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("ladder", "0003_stable_names_in_rows")]

    operations = [
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["action", "id"], name="log_by_action"),
        ),
        migrations.AddField(
            model_name="startingrating",
            name="given_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.RunPython(date_from_log, migrations.RunPython.noop),
    ]
