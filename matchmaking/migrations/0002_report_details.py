from django.db import migrations, models

COLUMNS = ("first", "gammon", "score1", "score2", "brilliancy1", "brilliancy2")


def gather_details(apps, schema_editor):
    reports = apps.get_model("matchmaking", "Report").objects
    for details in list(reports.values("pk", *COLUMNS)):
        reports.filter(pk=details.pop("pk")).update(details=details)
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # Or the table cannot be altered.


class Migration(migrations.Migration):
    dependencies = [("matchmaking", "0001_initial")]

    operations = [
        migrations.AddField("report", "details", models.JSONField(default=dict)),
        migrations.RunPython(gather_details, migrations.RunPython.noop),
        *(migrations.RemoveField("report", name) for name in COLUMNS),
    ]
