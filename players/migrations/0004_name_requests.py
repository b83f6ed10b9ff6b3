from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('players', '0003_sort_keys'),
    ]

    operations = [
        migrations.AddField(
            model_name='memberrequest',
            name='keeps_name',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='memberrequest',
            name='qualifier',
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AlterField(
            model_name='memberrequest',
            name='kind',
            field=models.CharField(choices=[('claim', 'claim'), ('name', 'new name'), ('alias', 'alias'), ('character', 'character')], max_length=10),
        ),
    ]
