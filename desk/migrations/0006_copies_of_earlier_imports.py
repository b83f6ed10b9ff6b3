from django.db import migrations


def note_earlier_imports(apps, schema_editor):
    """Each gets an empty copy, which says that its fingerprints are all there is."""
    imports, copy = apps.get_model("desk", "Import"), apps.get_model("desk", "SheetCopy")
    records = imports.objects.exclude(fingerprints=b"").order_by("pk").values_list("pk", flat=True)
    copy.objects.bulk_create(copy(record_id=pk) for pk in records)


def forget_them(apps, schema_editor):
    apps.get_model("desk", "SheetCopy").objects.filter(rows=b"").delete()


class Migration(migrations.Migration):
    dependencies = [("desk", "0005_sheet_copies")]

    operations = [migrations.RunPython(note_earlier_imports, forget_them)]
