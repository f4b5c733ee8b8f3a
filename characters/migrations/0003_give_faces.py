import zlib
from typing import Any

from django.db import migrations


def give_faces(apps: Any, schema_editor: Any) -> None:
    """As `characters.faces.of_name` does, so that a database and its old campaign file show the same faces."""
    rows = apps.get_model("characters", "Character")._base_manager.using(schema_editor.connection.alias)
    for pk, name in rows.values_list("pk", "name"):
        rows.filter(pk=pk).update(face=zlib.crc32(name.encode()) % 999_999 + 1)


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_release_1_1")]

    operations = [migrations.RunPython(give_faces, migrations.RunPython.noop)]
