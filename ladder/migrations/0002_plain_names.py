from django.db import migrations, models
from django.db.models import CASCADE, PROTECT, Q


class RenameParentModel(migrations.RenameModel):
    """Django's own operation leaves the child's `bases` at the old name."""

    def state_forwards(self, app_label, state):
        state.models["tournaments", "tournament"].bases = (f"{app_label}.{self.new_name_lower}",)
        state.clear_delayed_apps_cache()
        state.__dict__.pop("apps", None)
        super().state_forwards(app_label, state)


class Migration(migrations.Migration):
    dependencies = [
        ("desk", "0001_initial"),
        ("ladder", "0001_initial"),
        ("matchmaking", "0001_initial"),
        ("players", "0002_member_requests"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        # The table and its columns keep their names, which spares SQLite copying every game twice.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("game", "event_games"),
                migrations.RenameField("game", "event", "tournament"),
                RenameParentModel("Event", "BaseTournament"),
                migrations.AlterModelTable("basetournament", "ladder_event"),
                migrations.AlterField(
                    "basetournament",
                    "ladder",
                    models.ForeignKey("ladder.ladder", CASCADE, related_name="tournaments"),
                ),
                migrations.AlterField(
                    "game",
                    "tournament",
                    models.ForeignKey(
                        "ladder.basetournament",
                        PROTECT,
                        null=True,
                        blank=True,
                        related_name="games",
                        db_index=False,
                        db_column="event_id",
                    ),
                ),
                migrations.AddIndex(
                    "game",
                    models.Index(
                        fields=["tournament"],
                        condition=Q(tournament__isnull=False),
                        name="event_games",
                    ),
                ),
            ]
        ),
        migrations.RenameField("ladder", "edition", "ratings_version"),
        migrations.RenameField("job", "function", "name"),
        migrations.CreateModel(
            "Revision",
            [
                ("part", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("number", models.BigIntegerField(default=1)),
            ],
        ),
    ]
