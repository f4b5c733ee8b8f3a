"""New characters. A file always opens in the reserve, so undoing the arrival does not lose the character."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from campaigns.words import Family
from characters import drawn
from characters.forms import BuilderForm, PlayersBuilderForm, SheetValues
from characters.models import Character, Item, Status
from characters.models.character import LIVING
from core.errors import Forbidden, Stale
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, never
from sessions.engine.move import Move
from sessions.engine.phrases import listed
from sessions.models import Entry, Reinforcement
from sessions.moves import deaths, roster
from sessions.moves.sheets import claim_name

MAX_AT_ONCE = 12

HowMany = Annotated[int, IntegerField(label=gettext_lazy("How many"))]


class FilesOpened(Facts, kind="prepared", public=never):
    names: tuple[Who, ...]
    npc: bool
    # Improvised or copied. See `sessions.moves.extras`.
    extras: bool = False

    @property
    def sentence(self) -> str:
        return ngettext("A file is opened for %s.", "Files are opened for %s.", len(self.names)) % listed(self.names)


def open_file(move: Move, sheet: Mapping[str, Any], **more: Any) -> Character:
    """`sheet` and `more` are the character's columns, and perhaps its starting `gear`."""
    columns = {**sheet, **more}
    gear = columns.pop("gear", ())
    character = Character(campaign=move.campaign, status=Status.RESERVE, **columns)
    character.was_awarded_elsewhere = "awarded_points" in columns
    move.add(character)
    claim_name(move, character)
    for one in gear:
        move.add(Item.from_gear(one, campaign=move.campaign, carrier=character))
    return character


def log_files(move: Move, characters: Sequence[Character], *, extras: bool = False) -> Entry:
    return move.log(FilesOpened(names=Who.all(characters), npc=characters[0].is_npc, extras=extras))


@declare("recruit", has_own_page=True)
def recruit(move: Move, *, sheet: Annotated[SheetValues, BuilderForm], to: str = "reserve") -> Entry:
    """`to` is "reserve", "squad" between missions, or a granted request, as in "request-7"."""
    granted = Reinforcement.objects.filter(mission__campaign=move.campaign, status=Reinforcement.Status.GRANTED)
    request = next((one for one in granted if to == f"request-{one.pk}"), None)
    if not (request or to in ("", "reserve") or (to == "squad" and move.campaign.in_realms)):
        raise Stale
    return _place(move, open_file(move, sheet), to == "squad", request)


@declare("recruit-own", players=lambda viewer: True, has_own_page=True)
def recruit_own(move: Move, *, sheet: Annotated[SheetValues, PlayersBuilderForm]) -> Entry:
    """A player's own character: one in play and one in reserve at most, and it goes wherever the rules let it."""
    if (seat := move.viewer.seat) is None:
        raise Forbidden
    statuses = set(move.campaign.characters.filter(seat=seat).values_list("status", flat=True))
    if Status.RESERVE in statuses:
        raise ValidationError(_("Your next character is already waiting in the reserve."))
    granted = Reinforcement.objects.filter(death__character__seat=seat, status=Reinforcement.Status.GRANTED).first()
    to_squad = move.campaign.in_realms and not statuses & set(LIVING) and roster.places_left(move) > 0
    return _place(move, open_file(move, sheet, seat=seat, player=seat.name), to_squad, granted)


def _place(move: Move, character: Character, to_squad: bool, request: Reinforcement | None) -> Entry:
    entry = log_files(move, [character])
    if request:
        return deaths.arrive(move, request=request, newcomer=character)
    return roster.join(move, character=character) if to_squad else entry


@declare("roll-reserve")
def roll_reserve(move: Move, *, number: HowMany, offer: bool = False) -> Entry:
    """With `offer`, players may pick them."""
    return log_files(move, _ready_made(move, number, offer))


@declare("roll-squad")
def roll_squad(move: Move, *, number: HowMany, offer: bool = False) -> Entry:
    """Ready-made characters, straight into the squad. With `offer`, players may pick them."""
    if move.mission:
        raise ValidationError(_("A mission is already under way."))
    characters = _ready_made(move, number, offer)
    log_files(move, characters)
    for character in characters:
        roster.join(move, character=character)
    return move.entries[-1]


def _ready_made(move: Move, number: int, offer: bool) -> list[Character]:
    check_number(number)
    everybody = list(move.campaign.characters.all())
    for _each in range(number):
        families = [one.family for one in everybody if not one.is_npc and one.status in LIVING]
        family = min(move.dice.sample(Family.values, len(Family)), key=families.count)  # The rarest, for variety.
        sheet = drawn.sheet(move.campaign.house, family, move.dice, everybody)
        everybody.append(open_file(move, sheet, is_offered=offer))
    return everybody[-number:]


def check_number(number: int) -> None:
    if not 1 <= number <= MAX_AT_ONCE:
        raise ValidationError(_("You can make from 1 to %s at once.") % MAX_AT_ONCE)
