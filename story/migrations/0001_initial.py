import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import story.models.dossier


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0002_release_1_1"),
        ("characters", "0002_release_1_1"),
        ("play", "0002_release_1_1"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("creation_key", models.CharField(blank=True, editable=False, max_length=64)),
                ("name", models.CharField(max_length=50)),
                (
                    "segments",
                    models.PositiveSmallIntegerField(
                        default=4,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(12),
                        ],
                    ),
                ),
                (
                    "filled",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(12)]
                    ),
                ),
                ("is_public", models.BooleanField(default=False)),
                (
                    "mission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="clocks", to="play.mission"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Notebook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("text", models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(50000)])),
                ("is_shared", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notebooks", to="campaigns.campaign"
                    ),
                ),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notebook", to="campaigns.seat"
                    ),
                ),
            ],
            options={
                "ordering": ["seat_id"],
            },
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("jpeg", models.BinaryField()),
                ("digest", models.CharField(max_length=32)),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pictures", to="campaigns.campaign"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Dossier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("creation_key", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "reference",
                    models.CharField(default=story.models.dossier.new_reference, editable=False, max_length=12),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("person", "Person"), ("place", "Place"), ("clue", "Clue"), ("thread", "Thread")],
                        default="clue",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                ("folded_name", story.models.dossier.FoldedName(blank=True, default="", editable=False)),
                ("text", models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(5000)])),
                (
                    "gm_notes",
                    models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(10000)]),
                ),
                ("is_public", models.BooleanField(default=False)),
                ("confided_to", models.TextField(blank=True, default="")),
                ("closed_at", models.PositiveIntegerField(blank=True, null=True)),
                ("has_unlogged_work", models.BooleanField(default=False, editable=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="dossiers", to="campaigns.campaign"
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="dossiers",
                        to="story.picture",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Pin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("source", models.CharField(max_length=40)),
                ("meanings", models.JSONField(blank=True, default=dict)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pins",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("creation_key", models.CharField(blank=True, editable=False, max_length=64)),
                ("position", models.PositiveIntegerField()),
                ("title", models.CharField(max_length=80)),
                ("text", models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(20000)])),
                ("links", models.JSONField(blank=True, default=dict)),
                ("entered_at", models.JSONField(blank=True, default=list)),
                (
                    "mission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scenes", to="play.mission"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Showing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("sequence", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True, validators=[django.core.validators.MaxLengthValidator(20000)])),
                ("confided_to", models.TextField(blank=True, default="")),
                ("is_taken_down", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="showings", to="campaigns.campaign"
                    ),
                ),
                (
                    "dossier",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="showings",
                        to="story.dossier",
                    ),
                ),
                (
                    "mission",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="showings",
                        to="play.mission",
                    ),
                ),
                (
                    "npc",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="showings",
                        to="characters.character",
                    ),
                ),
            ],
            options={
                "ordering": ["sequence"],
            },
        ),
        migrations.CreateModel(
            name="Whisper",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("text", models.CharField(max_length=500)),
                ("from_gm", models.BooleanField(default=False)),
                ("is_read", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="whispers", to="campaigns.campaign"
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="whispers", to="campaigns.seat"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddIndex(
            model_name="dossier",
            index=models.Index(fields=["campaign", "folded_name"], name="dossiers_by_name"),
        ),
        migrations.AddConstraint(
            model_name="pin",
            constraint=models.UniqueConstraint(fields=("campaign", "source"), name="one_pin_for_a_text"),
        ),
    ]
