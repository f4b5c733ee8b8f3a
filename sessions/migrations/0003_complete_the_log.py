from collections import defaultdict
from typing import Any

from django.db import migrations

from sessions.engine.identities_of_1_0 import OldEntry, identify
from sessions.engine.sessions_of_1_0 import file_adjourned


def identify_characters(apps: Any, schema_editor: Any) -> None:
    def rows(model: Any, **selection: Any) -> Any:
        return model._base_manager.using(schema_editor.connection.alias).filter(**selection)

    entry = apps.get_model("play", "Entry")
    for campaign in rows(apps.get_model("campaigns", "Campaign")):
        about = defaultdict(list)
        for pk, character in rows(entry.characters.through, entry__campaign=campaign).values_list("entry", "character"):
            about[pk].append(character)
        log = rows(entry, campaign=campaign).order_by("sequence")
        entries = {
            row["id"]: OldEntry(
                row["sequence"], row["kind"], row["facts"], row["changes"], about[row["id"]], row["action"]
            )
            for row in log.values("id", "sequence", "kind", "facts", "changes", "action")
        }
        characters = rows(apps.get_model("characters", "Character"), campaign=campaign).order_by("pk")
        actions = rows(apps.get_model("play", "Action"), mission__campaign=campaign)
        found = identify(characters.values(), actions.values("id", "current"), list(entries.values()))
        for pk, identities in zip(entries, found, strict=True):
            rows(entry, pk=pk).update(identities=identities)
        # `migrate` then indexes the log again, with the players' own search texts.
        rows(type(campaign), pk=campaign.pk).update(search_version="")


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
    dependencies = [("play", "0002_release_1_1"), ("campaigns", "0002_release_1_1")]

    operations = [
        migrations.RunPython(identify_characters, migrations.RunPython.noop),
        migrations.RunPython(file_entries, migrations.RunPython.noop),
    ]
