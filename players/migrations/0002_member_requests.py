import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]

    operations = [
        migrations.RenameModel("Petition", "MemberRequest"),
        *(
            migrations.AlterField(
                "MemberRequest",
                name,
                models.ForeignKey(to, django.db.models.deletion.CASCADE, related_name="member_requests"),
            )
            for name, to in (("account", settings.AUTH_USER_MODEL), ("player", "players.player"))
        ),
    ]
