from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0002_boards'),
    ]

    operations = [
        migrations.AddField(
            model_name='board',
            name='drawn_after',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='bye',
            name='is_excused',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='tournament',
            name='tie_breaks',
            field=models.JSONField(blank=True, default=list, verbose_name='tie-breaks'),
        ),
    ]
