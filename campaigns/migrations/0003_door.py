from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_search_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="is_door_closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="dismissed",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
    ]
