import django.db.models.deletion
from django.db import migrations, models

import core.catalogues


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Provisional",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.CharField(db_index=True, max_length=40)),
                ("label", models.CharField(max_length=40)),
                ("row", models.BigIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="has_lost_discord",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_door_closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_hidden",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_paused",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="search_version",
            field=models.CharField(default=core.catalogues.fingerprint, editable=False, max_length=16),
        ),
        migrations.AddField(
            model_name="campaign",
            name="shown_invitation",
            field=models.CharField(blank=True, editable=False, max_length=43),
        ),
        migrations.AddField(
            model_name="seat",
            name="dismissed",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
        migrations.CreateModel(
            name="ScreenCode",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digits", models.CharField(max_length=6, unique=True)),
                ("expires", models.DateTimeField()),
                ("misses", models.PositiveSmallIntegerField(default=0)),
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="screen_code", to="campaigns.campaign"
                    ),
                ),
            ],
        ),
    ]
