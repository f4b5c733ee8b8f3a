from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import story.models.dossier
from core.text import fold


def fold_names(apps: Any, schema_editor: Any) -> None:
    dossiers = apps.get_model("story", "Dossier")._base_manager.using(schema_editor.connection.alias)
    for pk, name in list(dossiers.values_list("pk", "name")):
        dossiers.filter(pk=pk).update(folded_name=fold(name))


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_screen_pairing"),
        ("story", "0003_threads"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("void", models.BooleanField(default=False, editable=False)),
                ("source", models.CharField(max_length=40)),
                ("meanings", models.JSONField(blank=True, default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="dossier",
            name="folded_name",
            field=story.models.dossier.FoldedName(blank=True, default="", editable=False),
        ),
        migrations.AddIndex(
            model_name="dossier",
            index=models.Index(fields=["campaign", "folded_name"], name="dossiers_by_name"),
        ),
        migrations.AddField(
            model_name="pin",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pins",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddConstraint(
            model_name="pin",
            constraint=models.UniqueConstraint(fields=("campaign", "source"), name="one_pin_for_a_text"),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
    ]
