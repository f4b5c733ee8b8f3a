import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import tetro.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=tetro.models.new_token, max_length=24, unique=True)),
                ("creation_key", models.CharField(blank=True, db_index=True, max_length=64)),
                ("stored_deck", models.JSONField()),
                ("is_house_deck", models.BooleanField()),
                ("recovery", models.CharField(default="none", max_length=4)),
                ("gentle", models.BooleanField(default=False)),
                ("stored_state", models.JSONField()),
                ("move_count", models.PositiveIntegerField(default=0)),
                ("turn", models.PositiveIntegerField(default=1)),
                ("played_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "sequel",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tetro.game"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("key", models.CharField(blank=True, max_length=64)),
                ("player_number", models.PositiveIntegerField(null=True)),
                ("player_name", models.CharField(blank=True, max_length=24)),
                ("stored_events", models.JSONField()),
                ("is_typed", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="tetro.game"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Player",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(blank=True, max_length=24)),
                ("device", models.CharField(db_index=True, max_length=24)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="players", to="tetro.game"
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(("recovery__in", ["none", "easy", "hard"])), name="tetro_game_recovery"
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="tetro_entry_number"),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="tetro_player_number"),
        ),
    ]
