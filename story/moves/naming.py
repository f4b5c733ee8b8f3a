"""Making something of a name in a scene that is nothing yet."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.forms import ChoiceField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.powers import NAME_LENGTH, Gear
from characters.models import Character, Item
from core.errors import Stale
from core.forms import Line
from sessions.engine.declaration import declare
from sessions.engine.move import Move
from sessions.models import Entry, Plan
from sessions.moves import gear, npcs
from sessions.moves.preparation import USUAL_SCORE, Planned
from story.links import Links, Thing
from story.models import Clock, Dossier, Scene
from story.models.drafted import Drafted
from story.models.scene import MAX_CLOCKS
from story.moves.drafting import add_once, link_names, worked_on

ThingName = Annotated[str, Line(label=gettext_lazy("Name"), max_length=NAME_LENGTH)]


class Makes(TextChoices):
    """Besides the kinds of dossier."""

    NPC = "npc", gettext_lazy("NPC")
    ENCOUNTER = "encounter", gettext_lazy("Encounter")
    ITEM = "item", gettext_lazy("Loot")
    CLOCK = "clock", gettext_lazy("Clock")


KINDS = [*Makes.choices, *Dossier.Kind.choices]


def kind_of(thing: Thing) -> str:
    if isinstance(thing, Dossier):
        return thing.get_kind_display()
    return str({Character: Makes.NPC, Plan: Makes.ENCOUNTER, Item: Makes.ITEM, Clock: Makes.CLOCK}[type(thing)].label)


@declare("make-named")
def make(
    move: Move, *, scene: Scene, name: ThingName, kind: Annotated[str, ChoiceField(choices=KINDS)]
) -> Entry | None:
    """It is hidden from the players, and has only its name: the rest is filled in on its own page."""
    scene, entry = move.fetch(scene), None
    mission = move.fetch(scene.mission)
    if found := Links.read(move.campaign, mission).find(scene, name):
        if move.key and isinstance(found, Drafted) and found.creation_key == move.key:  # This request, sent again.
            return None
        raise Stale(_("“%s” already exists.") % name)
    match kind:
        case Makes.NPC:
            _npc, entry = npcs.file_plain_npc(move, name, USUAL_SCORE)
        case Makes.ENCOUNTER:
            move.add(Plan(mission=mission, name=name, cast=[]))
            entry = move.log(Planned(encounter=name, dropped=False))
        case Makes.ITEM:
            entry = gear.add(move, gear=Gear(name, 1, 0, None))
        case Makes.CLOCK:
            add_clock(move, Clock(mission=mission, name=name))
        case _:
            add_once(move, Dossier(campaign=move.campaign, kind=kind, name=name))
    link_names(move, mission)
    return entry


def add_clock(move: Move, clock: Clock) -> None:
    if clock.mission.clocks.count() >= MAX_CLOCKS:
        raise ValidationError(_("A mission has %s clocks at most.") % MAX_CLOCKS)
    add_once(move, clock)
    worked_on(clock.mission)
