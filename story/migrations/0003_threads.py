from typing import Any

from django.db import migrations, models

import story.models.dossier


def give_references(apps: Any, schema_editor: Any) -> None:
    """Adding the column gave them all the same."""
    dossiers = apps.get_model("story", "Dossier")._base_manager.using(schema_editor.connection.alias)
    for pk in list(dossiers.values_list("pk", flat=True)):
        dossiers.filter(pk=pk).update(reference=story.models.dossier.new_reference())


class Migration(migrations.Migration):
    dependencies = [("story", "0002_notebooks")]

    operations = [
        migrations.AddField("dossier", "closed_at", models.PositiveIntegerField(blank=True, null=True)),
        migrations.AddField(
            "dossier",
            "reference",
            models.CharField(default=story.models.dossier.new_reference, editable=False, max_length=12),
        ),
        migrations.RunPython(give_references, migrations.RunPython.noop),
    ]
