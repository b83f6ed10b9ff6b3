from django.db import migrations


def store_history_uncompressed(apps, schema_editor):
    """PostgreSQL would spend longer trying to compress packed floats than writing them."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(
            "ALTER TABLE ladder_historychunk"
            " ALTER entries SET STORAGE EXTERNAL, ALTER meetings SET STORAGE EXTERNAL,"
            " SET (toast_tuple_target = 8160)"
        )


class Migration(migrations.Migration):
    dependencies = [("ladder", "0001_initial")]
    operations = [migrations.RunPython(store_history_uncompressed, migrations.RunPython.noop)]
