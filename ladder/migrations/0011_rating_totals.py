from collections import defaultdict

import django.db.models.deletion
import numpy as np
from django.db import migrations, models

# As much of a packed entry, and of the record that opens a chunk, as is needed here.
ENTRY = np.dtype(
    {
        "names": ["at", "rating", "game", "rated"],
        "formats": ["<i8", "<f8", "<i4", "?"],
        "offsets": [0, 8, 32, 47],
    }
)
OPENING = np.dtype({"names": ["rating", "rated_at"], "formats": ["<f8", "<i8"], "offsets": [0, 32]})
NEVER = -(2**62)


def add_up_histories(apps, schema_editor):
    Chunk, RatingTotal = (apps.get_model("ladder", name) for name in ("HistoryChunk", "RatingTotal"))
    for ladder in apps.get_model("ladder", "Ladder").objects.filter(preset="galaxy"):
        gains, debuts, times = defaultdict(float), defaultdict(int), {}
        chunks = Chunk.objects.filter(ladder=ladder).values_list("opening", "entries")
        for opening, entries in chunks.iterator():
            [(rating, rated_at)] = np.frombuffer(opening, OPENING, count=1).tolist()
            counted = None if rated_at == NEVER else rating
            for at, rating, game, is_rated in np.frombuffer(entries, ENTRY).tolist():
                times[game] = at
                if is_rated:
                    gains[game] += rating - (counted or 0)
                    debuts[game] += counted is None
                    counted = rating

        games = apps.get_model("ladder", "Game")._base_manager.filter(ladder=ladder)
        sequences = dict(games.values_list("pk", "sequence"))
        in_order = sorted(times, key=lambda game: (times[game], sequences.get(game, 0), game))
        rows, ratings, veterans = [], 0.0, 0
        for number, game in enumerate(in_order, 1):
            ratings, veterans = ratings + gains[game], veterans + debuts[game]
            place = {"ladder": ladder, "at": times[game], "number": number, "game": game}
            rows.append(RatingTotal(**place, ratings=ratings, veterans=veterans))
        RatingTotal.objects.bulk_create(rows, batch_size=1000)


class Migration(migrations.Migration):

    dependencies = [
        ('ladder', '0010_secret_key'),
    ]

    operations = [
        migrations.CreateModel(
            name='RatingTotal',
            fields=[
                ('id', models.AutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('at', models.BigIntegerField()),
                ('number', models.BigIntegerField()),
                ('game', models.IntegerField()),
                ('ratings', models.FloatField()),
                ('veterans', models.IntegerField()),
                ('ladder', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='ladder.ladder')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('ladder', 'at', 'number'), name='totals_in_order')],
            },
        ),
        migrations.RunPython(add_up_histories, migrations.RunPython.noop),
    ]
