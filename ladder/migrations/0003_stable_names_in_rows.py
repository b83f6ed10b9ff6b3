"""Jobs held the dotted paths of functions, and the log called a tournament an event."""

from django.db import migrations

JOBS = {
    "ladder.previews.foresee": "preview",
    "ladder.accuracy.report.measure_and_keep": "accuracy",
    "ladder.accuracy.views.search": "tuning",
    "desk.imports.uploads.make_preview": "import.preview",
    "desk.imports.uploads.run_import": "import.run",
}
PROPOSALS = {
    "desk.corrections.proposals.merge": "player.merge",
    "desk.corrections.proposals.move": "name.move",
    "desk.corrections.proposals.split": "player.split",
    "desk.corrections.proposals.void": "player.void",
    "desk.corrections.proposals.mark_ai": "player.ai",
    "desk.corrections.views.changes.undo_by_id": "undo",
    "desk.organising.rules.apply_settings": "ladder.settings",
    "desk.organising.starts.apply_starts": "ladder.starts",
    "ladder.accuracy.tuning.apply_tuning": "ladder.tuning",
    "tournaments.views.setup.set_k": "tournament.k",
}
KEYS = {"event": "tournament", "event_id": "tournament_id"}
NOUNS = r"^(event\.|tournament\.|game\.(corrected|finished|updated)|player\.merged)"


def renamed(values, keys=KEYS):
    return {keys.get(key, key): value for key, value in values.items()}


def rename_jobs(apps, schema_editor):
    for job in apps.get_model("ladder", "Job").objects.all():
        job.name = JOBS.get(job.name, job.name)
        if job.name == "preview":
            write, values = job.arguments["write"], job.arguments["values"]
            job.arguments |= {"write": PROPOSALS.get(write, write), "values": renamed(values)}
        job.save(update_fields=["name", "arguments"])


def rename_in_log(apps, schema_editor):
    changes = apps.get_model("ladder", "Change").objects
    for pk in list(changes.filter(action__regex=NOUNS).values_list("pk", flat=True)):
        change = changes.get(pk=pk)
        details = change.details = renamed(change.details)
        if change.action.startswith("game."):
            details |= {state: renamed(details[state]) for state in ("before", "after")}
        if change.action == "player.merged":
            dropped = details["tournaments"]["dropped"]
            dropped["pairings"] = [renamed(row, {"board": "number"}) for row in dropped["pairings"]]
        change.save(update_fields=["details"])


class Migration(migrations.Migration):
    dependencies = [("ladder", "0002_plain_names")]

    # Only an empty site is ever taken back, by `import_site`.
    operations = [
        migrations.RunPython(rename_jobs, migrations.RunPython.noop),
        migrations.RunPython(rename_in_log, migrations.RunPython.noop),
    ]
