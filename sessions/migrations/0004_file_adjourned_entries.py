from typing import Any

from django.db import migrations

from sessions.engine.sessions_of_1_0 import file_adjourned


def file_entries(apps: Any, schema_editor: Any) -> None:
    entries, sessions = (
        apps.get_model("play", name)._base_manager.using(schema_editor.connection.alias)
        for name in ("Entry", "Session")
    )
    void_sessions = set(sessions.filter(void=True).values_list("pk", flat=True))
    rows = entries.order_by("campaign", "sequence").values("id", "mission_id", "session_id", "reads")
    for row in list(file_adjourned(rows.iterator(), void_sessions)):
        entries.filter(pk=row["id"]).update(session_id=row["session_id"], reads=row["reads"])


class Migration(migrations.Migration):
    dependencies = [("play", "0003_identify_characters")]

    operations = [migrations.RunPython(file_entries, migrations.RunPython.noop)]
