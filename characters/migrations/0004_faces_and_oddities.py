import zlib
from typing import Any

import django.core.validators
from django.db import migrations, models


def give_faces(apps: Any, schema_editor: Any) -> None:
    """As `characters.faces.of_name` does, so that a database and its old campaign file show the same faces."""
    rows = apps.get_model("characters", "Character")._base_manager.using(schema_editor.connection.alias)
    for pk, name in rows.values_list("pk", "name"):
        rows.filter(pk=pk).update(face=zlib.crc32(name.encode()) % 999_999 + 1)


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0003_longer_descriptions"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="emblem",
            field=models.CharField(
                blank=True,
                choices=[
                    ("guard", "Guard"),
                    ("knight", "Knight"),
                    ("priest", "Priest"),
                    ("mage", "Mage"),
                    ("witch", "Witch"),
                    ("peasant", "Peasant"),
                    ("noble", "Noble"),
                    ("merchant", "Merchant"),
                    ("cook", "Cook"),
                    ("clerk", "Clerk"),
                    ("bandit", "Bandit"),
                    ("beast", "Beast"),
                    ("rat", "Rat"),
                    ("bird", "Bird"),
                    ("undead", "Undead"),
                    ("ghost", "Ghost"),
                    ("demon", "Demon"),
                    ("monster", "Monster"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="face",
            field=models.PositiveIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(999999)]),
        ),
        migrations.AddField(
            model_name="character",
            name="grudge",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="character",
            name="is_offered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="keepsake",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="character",
            name="quirk",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.RunPython(give_faces, migrations.RunPython.noop),
    ]
