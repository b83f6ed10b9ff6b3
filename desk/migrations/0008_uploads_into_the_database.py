from django.conf import settings
from django.db import migrations

PART_BYTES = 2**20


def paths_of(upload):
    first = settings.DATA_DIR / "uploads" / str(upload.pk)
    return [first, *(first.with_suffix(f".{n + 1}") for n in range(len(upload.further_names)))]


def store_waiting_files(apps, schema_editor):
    """The files themselves go when their upload does."""
    for upload in apps.get_model("desk", "Upload").objects.all():
        paths = paths_of(upload)
        if not all(path.exists() for path in paths):  # As after a restore.
            upload.delete()
            continue
        for number, path in enumerate(paths):
            with path.open("rb") as file:
                while content := file.read(PART_BYTES):
                    upload.parts.create(file=number, content=content)


def write_waiting_files(apps, schema_editor):
    for upload in apps.get_model("desk", "Upload").objects.all():
        for number, path in enumerate(paths_of(upload)):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            parts = upload.parts.filter(file=number).order_by("pk")
            with path.open("wb") as file:
                file.writelines(parts.values_list("content", flat=True).iterator(chunk_size=1))
    apps.get_model("desk", "UploadPart").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("desk", "0007_upload_parts")]

    operations = [migrations.RunPython(store_waiting_files, write_waiting_files)]
