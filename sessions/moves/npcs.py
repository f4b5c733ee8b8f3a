"""NPCs: making them, copying them, and sending them into a fight."""

from collections.abc import Mapping, Sequence
from itertools import count, islice
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.powers import NAME_LENGTH
from campaigns.words import Secondary
from characters import names
from characters.bestiary import starter_bestiary
from characters.forms import NpcBuilderForm, SheetValues
from characters.models import Character
from characters.rules import MAX_SCORE
from core.errors import Unchanged
from core.forms import Line
from sessions.engine.declaration import declare
from sessions.engine.fields import WholeNumbers
from sessions.engine.move import Move
from sessions.models import Entry
from sessions.moves import combat
from sessions.moves.draws import check_on_their_feet
from sessions.moves.recruits import MAX_AT_ONCE, HowMany, check_number, log_files, open_file
from sessions.rules.pool import MAX_DICE

NpcName = Annotated[str, Line(label=gettext_lazy("Name"), max_length=NAME_LENGTH)]
Score = Annotated[int, IntegerField(label=gettext_lazy("Score"), min_value=0, max_value=MAX_SCORE)]
CombatName = Annotated[str, Line(label=gettext_lazy("Name of the combat"), max_length=NAME_LENGTH)]
CombatDice = Annotated[int | None, IntegerField(label=gettext_lazy("Dice"), min_value=0, max_value=MAX_DICE)]
# How many of each NPC, in the same order.
Numbers = Annotated[Sequence[int], WholeNumbers(MAX_AT_ONCE)]

# What a copy takes from its original, and what it starts afresh. A test fails on a column that is in neither.
COPIED = (
    *("family", "description", "portrait_id", "carry_capacity", "griffes", *Secondary.values),
    *("power_name", "effect", "amount", "reach", "power_text", "max_uses"),
    *("emblem", "quirk", "grudge", "keepsake"),
)
NOT_COPIED = (
    *("id", "void", "campaign_id", "is_npc", "name", "status", "in_bestiary", "gm_notes"),
    *("physical_health", "social_health", "uses_spent"),
    *("player", "seat_id", "rank", "awarded_points", "face", "is_offered"),
)


@declare("create-npcs", has_own_page=True)
def create(move: Move, *, sheet: Annotated[SheetValues, NpcBuilderForm], number: HowMany = 1) -> Entry:
    return log_files(move, _open_files(move, sheet, number))


@declare("improvise")
def improvise(move: Move, *, name: NpcName, number: HowMany, score: Score) -> Entry:
    """NPCs with the same score in everything, straight into the fight."""
    npcs = _open_files(move, {"name": name, **dict.fromkeys(Secondary.values, score)}, number)
    log_files(move, npcs, extras=True)
    return combat.engage(move, npcs=npcs)


def file_plain_npc(move: Move, name: str, score: int) -> tuple[Character, Entry]:
    """One with the same score in everything, who stays on file."""
    npc = open_file(move, dict.fromkeys(Secondary.values, score), name=name, is_npc=True)
    return npc, log_files(move, [npc])


def _open_files(move: Move, sheet: Mapping[str, Any], number: int) -> list[Character]:
    check_number(number)
    labels = [sheet["name"]] if number == 1 else _numbered(move, sheet["name"], number)
    return [open_file(move, sheet, name=label, is_npc=True) for label in labels]


@declare("stock-bestiary")
def stock_bestiary(move: Move) -> Entry:
    known = set(move.campaign.characters.filter(in_bestiary=True).values_list("name", flat=True))
    sheets = [sheet for sheet in starter_bestiary() if sheet["name"] not in known]
    if not sheets:
        raise Unchanged
    return log_files(move, [open_file(move, sheet, is_npc=True, in_bestiary=True) for sheet in sheets])


@declare("copy-npc")
def copy(move: Move, *, npc: Character, number: HowMany) -> Entry:
    return log_files(move, _copies(move, npc, number), extras=True)


def _copies(move: Move, npc: Character, number: int) -> list[Character]:
    """Copies are unhurt and their items full, even if the original has fallen."""
    check_number(number)
    npc = move.fetch(npc)
    if not npc.is_npc:
        raise ValidationError(_("Only an NPC can be copied."))
    sheet = {column: getattr(npc, column) for column in COPIED} | {"gear": [item.gear for item in npc.items.all()]}
    labels = _numbered(move, names.without_number(npc.name), number)
    return [open_file(move, sheet, name=label, is_npc=True) for label in labels]


@declare("engage")
def send_in(
    move: Move, *, npcs: Sequence[Character] = (), numbers: Numbers = (), name: CombatName = "", dice: CombatDice = None
) -> Entry:
    cast = cast_of(npcs, numbers)
    for npc, _number in cast:
        if _is_free(npc):  # Picked by name, so a copy is not what the GM meant.
            check_on_their_feet(npc)
    return send_cast(move, cast, name, dice)


def _is_free(npc: Character) -> bool:
    return npc.status in combat.FREE and not npc.in_bestiary


def send_cast(move: Move, cast: Sequence[tuple[Character, int]], name: str, dice: int | None) -> Entry:
    """An NPC who is free goes in person. The bestiary, those at 0 health and any number above one give copies."""
    fighters = []
    for npc, number in cast:
        npc = move.fetch(npc)
        in_person = [npc] if _is_free(npc) and npc.physical_health else []
        fighters += in_person
        if number > len(in_person):
            copies = _copies(move, npc, number - len(in_person))
            log_files(move, copies, extras=True)
            fighters += copies
    return combat.engage(move, npcs=fighters, name=name, dice=dice)


def cast_of(npcs: Sequence[Character], numbers: Sequence[int]) -> list[tuple[Character, int]]:
    cast = [(npc, number) for npc, number in zip(npcs, numbers, strict=False) if number]
    if not cast or not all(npc.is_npc for npc, _number in cast):
        raise ValidationError(_("Pick at least one NPC."))
    return cast


def _numbered(move: Move, stem: str, number: int) -> list[str]:
    taken = set(move.campaign.characters.filter(in_bestiary=False).values_list("name", flat=True))
    labels = (f"{stem[: NAME_LENGTH - 5]} {index}" for index in count(2 if stem in taken else 1))
    return list(islice((label for label in labels if label not in taken), number))
