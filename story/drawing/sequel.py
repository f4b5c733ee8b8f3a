"""Weaving open threads and a returning enemy into a drawn mission."""

from typing import Any

from campaigns.house import HouseRules
from characters.models import Character
from core.text import fold
from story import marks
from story.drawing.mission import DrawnMission
from story.drawing.tables import Table
from story.models import Dossier
from story.outline import Outline
from story.sequels import Sequel

# In a frame, it stands for the thread or the enemy. A slot would not do, since a name may hold anything.
THING = "[[?]]"
# The parts in which a thread can turn up.
HOOKS = (Table.PATRON, Table.PLACE, Table.OBJECTIVE)


def weave(drawn: DrawnMission, sequel: Sequel, house: HouseRules) -> tuple[Outline, dict[str, Character | Dossier]]:
    """The outline and, by their keys in it, the things that are on file already. An empty sequel changes nothing."""
    fields = drawn.outline().model_dump(mode="json", exclude_unset=True)
    on_file: dict[str, Character | Dossier] = {}

    def naming(scene: dict[str, Any], frame: str, thing: Character | Dossier, key: str) -> str:
        name = thing.name if marks.can_be_a_name(thing.name, house) else key
        scene.setdefault("links", {})[name], on_file[key] = key, thing
        return frame.replace(THING, f"[[{name}]]")

    hooks = drawn.chance("hooks").sample(HOOKS, len(HOOKS))
    for at, thread in enumerate(sorted(sequel.threads, key=lambda one: fold(one.name))):
        scene, key = fields["scenes"][drawn.scene_of(hooks[at])], f"thread {at + 1}"
        scene["text"] += "\n\n" + naming(scene, drawn.frame("threads", hooks[at]), thread, key)
        fields.setdefault("dossiers", []).append({"name": thread.name, "key": key})
    if enemy := sequel.enemy:
        scene, key, rematch = {"title": drawn.frame("enemy", "title")}, "old enemy", drawn.frame("enemy", "encounter")
        scene["text"] = naming(scene, drawn.frame("enemy", "text"), enemy, key)
        fields["scenes"].insert(drawn.scene_of(Table.OPPONENT), scene)
        # If the cards deal the same NPC again, it is the old one who comes.
        sheet = next((npc for npc in fields["npcs"] if fold(npc["name"]) == fold(enemy.name)), None)
        if sheet is None:
            fields["npcs"].append(sheet := {"name": enemy.name})
        sheet["key"] = key
        fields["encounters"].append({"name": rematch, "cast": [key]})
    return Outline.model_validate(fields), on_file
