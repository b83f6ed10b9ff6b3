from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('ladder', '0009_job_language'),
    ]

    operations = [
        migrations.CreateModel(
            name='SecretKey',
            fields=[
                ('id', models.PositiveSmallIntegerField(primary_key=True, serialize=False)),
                ('text', models.TextField()),
            ],
        ),
    ]
