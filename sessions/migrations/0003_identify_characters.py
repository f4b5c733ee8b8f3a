from collections import defaultdict
from typing import Any

from django.db import migrations

from sessions.engine.identities_of_1_0 import OldEntry, identify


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


class Migration(migrations.Migration):
    dependencies = [("play", "0002_authors_and_identities"), ("campaigns", "0002_search_version")]

    operations = [migrations.RunPython(identify_characters, migrations.RunPython.noop)]
