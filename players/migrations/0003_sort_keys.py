from django.db import migrations, models

import players.models.player
from players.spelling import sort_key


def fill_sort_keys(apps, schema_editor):
    Player = apps.get_model("players", "Player")
    everyone = list(Player.objects.only("key"))
    for player in everyone:
        player.sort_key = sort_key(player.key)
    Player.objects.bulk_update(everyone, ["sort_key"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("players", "0002_member_requests")]

    operations = [
        migrations.AddField(
            "player", "sort_key", players.models.player.SortKeyField(default="", editable=False)
        ),
        migrations.AddIndex("player", models.Index(fields=["sort_key", "id"], name="player_order")),
        migrations.RunPython(fill_sort_keys, migrations.RunPython.noop),
    ]
