import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matchmaking", "0005_board_reports")]

    operations = [
        migrations.AddField(
            model_name="queueentry",
            name="stays_until",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="queueentry",
            name="friend",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="players.player",
            ),
        ),
        migrations.AddField(
            model_name="queueentry",
            name="is_turned_down",
            field=models.BooleanField(default=False),
        ),
    ]
