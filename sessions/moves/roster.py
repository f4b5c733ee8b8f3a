"""Who is on the books: the reserve, and those who join or leave the squad."""

from collections.abc import Iterable, Sequence
from itertools import count, islice
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.models import Seat
from campaigns.powers import NAME_LENGTH, Gear
from campaigns.words import Family, Secondary
from characters import names, rules
from characters.models import Character, Item, Status
from characters.models.character import LIVING
from characters.models.power import power_columns
from core.errors import Stale
from sessions.engine.move import Move, logged
from sessions.models import Entry, Kind, Reinforcement
from sessions.moves import combat, deaths, pools
from sessions.moves.sheets import claim_name

MAX_AT_ONCE = 12


@logged
def recruit(
    move: Move,
    /,
    *,
    gear: Sequence[Gear] = (),
    to_squad: bool = True,
    request: Reinforcement | None = None,
    **sheet: Any,
) -> Entry:
    """A new file always opens in the reserve, so undoing the arrival does not lose the character."""
    character = open_file(move, gear, **sheet)
    entry = log_prepared(move, [character])
    if request:
        return deaths.arrive(move, request=request, newcomer=character)
    return join(move, character=character) if to_squad else entry


@logged
def roll_reserve(move: Move, *, number: int) -> Entry:
    _check_number(number)
    taken = list(move.campaign.characters.values_list("name", flat=True))
    families = list(move.campaign.characters.filter(is_npc=False, status__in=LIVING).values_list("family", flat=True))
    characters = []
    for _each in range(number):
        family = min(move.dice.sample(Family.values, len(Family)), key=families.count)  # The rarest, for variety.
        families.append(family)
        taken.append(names.random_name(family, move.dice, taken))
        build = rules.random_build(move.campaign.house, move.dice)
        characters.append(open_file(move, (), name=taken[-1], family=family, **build.secondaries))
    return log_prepared(move, characters)


@logged
def create_npcs(
    move: Move,
    /,
    *,
    name: str,
    number: int = 1,
    gear: Sequence[Gear] = (),
    to_combat: bool = False,
    **sheet: Any,
) -> Entry:
    _check_number(number)
    labels = [name] if number == 1 else _numbered(move, name, number)
    npcs = [open_file(move, gear, name=label, is_npc=True, **sheet) for label in labels]
    entry = log_prepared(move, npcs)
    return combat.engage(move, npcs=npcs) if to_combat else entry


def improvise_npcs(move: Move, *, name: str, number: int, score: int) -> Entry:
    """NPCs with the same score in everything, straight into the fight."""
    scores: dict[str, Any] = dict.fromkeys(Secondary.values, score)
    return create_npcs(move, name=name, number=number, to_combat=True, **scores)


@logged
def copy_npc(move: Move, *, npc: Character, number: int = 1) -> Entry:
    copies_of(move, npc, number)
    return move.last_entry


def copies_of(move: Move, npc: Character, number: int) -> list[Character]:
    """Copies are unhurt and their items full, even if the original has fallen."""
    _check_number(number)
    npc = move.fetch(npc)
    if not npc.is_npc:
        raise ValidationError(_("Only an NPC can be copied."))
    columns = ("family", "description", "carry_capacity", "griffes", "power_name", "portrait_id")
    sheet = {column: getattr(npc, column) for column in columns} | npc.secondaries
    sheet |= power_columns(npc.power if npc.effect else None)
    gear = [item.gear for item in npc.items.all()]
    labels = _numbered(move, names.without_number(npc.name), number)
    copies = [open_file(move, gear, name=label, is_npc=True, **sheet) for label in labels]
    log_prepared(move, copies)
    return copies


@logged
def remove(move: Move, *, character: Character) -> Entry:
    character = move.fetch(character)
    if character.status != Status.RESERVE and not (character.is_npc and character.is_dead):
        raise ValidationError(_("Only a file in the reserve can be shredded."))
    for item in character.items.all():
        move.change(item, void=True)
    move.change(character, void=True)
    claim_name(move, character)
    return move.log(Kind.REMOVED, [character], secret=True, name=character.name)


@logged
def join(move: Move, *, character: Character, recount: bool = False) -> Entry:
    """Freely between missions. During one it is a late or returning player, whom the GM may count in."""
    character = move.fetch(character)
    character.check_alive()
    if character.status == Status.SQUAD:
        raise ValidationError(_("%s is already in the squad.") % character.name)
    is_back = character.status != Status.RESERVE
    if character.status not in LIVING:
        claim_name(move, character)
    move.change(character, status=Status.SQUAD)
    move.touch("squad")
    facts = pools.recount(move, +1) if recount and move.mission else {}
    return move.log(Kind.JOINED, [character], name=character.name, family=character.family, back=is_back, **facts)


@logged
def leave(move: Move, *, character: Character, for_good: bool = False, recount: bool = False) -> Entry:
    character = move.fetch(character)
    character.check_alive()
    was_present = character.status == Status.SQUAD
    if not was_present and not (for_good and character.status == Status.ABSENT):
        raise ValidationError(_("%s is not at the table.") % character.name)
    move.change(character, status=Status.RETIRED if for_good else Status.ABSENT)
    move.touch("squad")
    claim_name(move, character)
    facts = pools.recount(move, -1) if recount and was_present and move.mission else {}
    return move.log(Kind.LEFT, [character], name=character.name, for_good=for_good, **facts)


@logged
def seat(move: Move, *, character: Character, seat: Seat | None = None) -> Entry:
    """Hands a character to a player's phone, or takes it back."""
    character = move.fetch(character)
    if character.is_npc or (seat and not move.campaign.present_seats.filter(pk=seat.pk).exists()):
        raise Stale
    move.change(character, seat=seat, player=seat.name if seat else character.player)
    return move.log(Kind.SEATED, [character], name=character.name, seat=seat.name if seat else "")


@logged
def recruit_for_seat(move: Move, /, *, seat: Seat, **sheet: Any) -> Entry:
    """A player's own character: one in play and one in reserve at most, and it goes wherever the rules let it."""
    statuses = set(move.campaign.characters.filter(seat=seat).values_list("status", flat=True))
    if Status.RESERVE in statuses:
        raise ValidationError(_("Your next character is already waiting in the reserve."))
    granted = Reinforcement.objects.filter(death__character__seat=seat, status=Reinforcement.Status.GRANTED).first()
    to_squad = move.campaign.in_realms and not statuses & set(LIVING)
    return recruit(move, request=granted, to_squad=to_squad, seat=seat, **sheet | {"player": seat.name})


def open_file(move: Move, gear: Iterable[Gear], **sheet: Any) -> Character:
    character = move.add(Character(campaign=move.campaign, status=Status.RESERVE, **sheet))
    claim_name(move, character)
    for one in gear:
        move.add(Item.from_gear(one, campaign=move.campaign, carrier=character))
    return character


def log_prepared(move: Move, characters: Sequence[Character]) -> Entry:
    return move.log(Kind.PREPARED, characters, names=[one.name for one in characters], npc=characters[0].is_npc)


def _check_number(number: int) -> None:
    if not 1 <= number <= MAX_AT_ONCE:
        raise ValidationError(_("You can make from 1 to %s at once.") % MAX_AT_ONCE)


def _numbered(move: Move, stem: str, number: int) -> list[str]:
    taken = set(move.campaign.characters.filter(in_bestiary=False).values_list("name", flat=True))
    labels = (f"{stem[: NAME_LENGTH - 5]} {index}" for index in count(2 if stem in taken else 1))
    return list(islice((label for label in labels if label not in taken), number))
