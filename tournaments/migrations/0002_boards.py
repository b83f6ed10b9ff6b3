from django.db import migrations, models
from django.db.models import CASCADE, PROTECT

from tournaments.formats import format_choices


class Migration(migrations.Migration):
    dependencies = [("ladder", "0002_plain_names"), ("tournaments", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("tournament", "event_ptr", "base"),
                migrations.AlterField(
                    "tournament",
                    "base",
                    models.OneToOneField(
                        "ladder.basetournament",
                        CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        db_column="event_ptr_id",
                    ),
                ),
                migrations.RenameModel("Pairing", "Board"),
                migrations.AlterModelTable("board", "tournaments_pairing"),
            ]
        ),
        migrations.AlterField(
            "tournament",
            "format",
            models.CharField("pairing", max_length=20, choices=format_choices, default="unpaired"),
        ),
        migrations.RemoveConstraint("board", "one_per_board"),
        migrations.RenameField("board", "board", "number"),
        migrations.AlterModelOptions("board", {"ordering": ["round", "number"]}),
        migrations.AddConstraint(
            "board", models.UniqueConstraint(fields=("tournament", "round", "number"), name="one_per_board")
        ),
        migrations.AlterField(
            "board",
            "tournament",
            models.ForeignKey("tournaments.tournament", CASCADE, related_name="boards", db_index=False),
        ),
        *(
            migrations.AlterField(
                "board", name, models.ForeignKey("players.player", PROTECT, null=True, related_name="+")
            )
            for name in ("first", "second")
        ),
    ]
