"""Those who join or leave the squad, and who plays them."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns.models import Seat
from campaigns.words import Family
from characters.models import Character, Status
from characters.models.character import LIVING
from core.errors import Stale
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, always, never, unless_in_reserve
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import joined
from sessions.models import Death, Entry, Plan
from sessions.models.mission import MAX_SQUAD_SIZE
from sessions.moves import pools
from sessions.moves.sheets import claim_name
from sessions.rules.players import have_one_player


class Joined(pools.Recounted, kind="joined", public=always):
    name: Who
    family: Family
    back: bool

    @property
    def sentence(self) -> str:
        wording = _("%(name)s is back in the squad.") if self.back else _("%(name)s (%(family)s) joins the squad.")
        return joined(wording % {"name": self.name, "family": self.family.label}, self.new_count)


def places_left(move: Move) -> int:
    """The squad's size is limited, since the dice of a larger one would not fit in a pool."""
    return MAX_SQUAD_SIZE - move.campaign.characters.filter(status=Status.SQUAD).count()


def check_room(move: Move) -> None:
    if places_left(move) <= 0:
        raise ValidationError(_("The squad holds %s characters at most. Send one on leave first.") % MAX_SQUAD_SIZE)


@declare("join")
def join(move: Move, *, character: Character, recount: bool = False, instead_of: Character | None = None) -> Entry:
    """Freely between missions. During one it is a late or returning player, whom the GM may count in.

    `instead_of` is a member still on offer, who then leaves. The count stays as it is.
    """
    if instead_of:
        if not move.fetch(instead_of).is_offered:
            raise Stale(_("That character is no longer on offer: somebody may have been quicker."))
        leave(move, character=instead_of, for_good=True)
    character = move.fetch(character)
    character.check_alive()
    if character.status == Status.SQUAD:
        raise ValidationError(_("%s is already in the squad.") % character.name)
    check_room(move)
    is_back = character.status != Status.RESERVE
    if move.mission and not is_back:
        _check_not_a_reinforcement(move, character)
    if character.status not in LIVING:
        claim_name(move, character)
    move.change(character, status=Status.SQUAD)
    move.touch("squad")
    counted = pools.recount(move, +1) if recount and move.mission and not instead_of else {}
    return move.log(Joined(name=Who.of(character), family=Family(character.family), back=is_back, **counted))


def _check_not_a_reinforcement(move: Move, character: Character) -> None:
    for death in Death.unreplaced(move.running_mission()):
        if have_one_player(character, death.character):
            wording = _("%(name)s has the same player as %(dead)s, so can only come as a reinforcement.")
            raise ValidationError(wording % {"name": character.name, "dead": death.character.name})


class Left(pools.Recounted, kind="left", public=always):
    name: Who
    for_good: bool

    @property
    def sentence(self) -> str:
        wording = _("%(name)s leaves the squad for good.") if self.for_good else _("%(name)s goes on leave.")
        return joined(wording % vars(self), self.new_count)


@declare("leave")
def leave(move: Move, *, character: Character, for_good: bool = False, recount: bool = False) -> Entry:
    character = move.fetch(character)
    character.check_alive()
    was_present = character.status == Status.SQUAD
    if not was_present and not (for_good and character.status == Status.ABSENT):
        raise ValidationError(_("%s is not at the table.") % character.name)
    move.change(character, status=Status.RETIRED if for_good else Status.ABSENT)
    move.touch("squad")
    claim_name(move, character)
    counted = pools.recount(move, -1) if recount and was_present and move.mission else {}
    return move.log(Left(name=Who.of(character), for_good=for_good, **counted))


class Seated(Facts, kind="seated", public=unless_in_reserve):
    name: Who
    seat: str

    @property
    def sentence(self) -> str:
        return (_("%(seat)s now plays %(name)s.") if self.seat else _("The GM now plays %(name)s.")) % vars(self)


@declare("seat")
def seat(move: Move, *, character: Character, seat: Seat | None = None) -> Entry:
    """Hands a character to a player's phone, or takes it back."""
    character = move.fetch(character)
    if character.is_npc or (seat and not move.campaign.present_seats.filter(pk=seat.pk).exists()):
        raise Stale
    move.change(character, seat=seat, player=seat.name if seat else character.player)
    return move.log(Seated(name=Who.of(character), seat=seat.name if seat else ""))


class Shredded(Facts, kind="removed", public=never):
    name: Who

    @property
    def sentence(self) -> str:
        return _("The file on %(name)s goes through the shredder.") % vars(self)


@declare("remove")
def remove(move: Move, *, character: Character) -> Entry:
    character = move.fetch(character)
    if character.status != Status.RESERVE and not (character.is_npc and character.status != Status.ENGAGED):
        raise ValidationError(_("Only a file in the reserve can be shredded."))
    _check_not_planned(move, character)
    for item in character.items.all():
        move.change(item, void=True)
    move.change(character, void=True)
    claim_name(move, character)
    return move.log(Shredded(name=Who.of(character)))


def _check_not_planned(move: Move, npc: Character) -> None:
    for plan in Plan.objects.filter(mission__campaign=move.campaign).select_related("mission"):
        if all(pk != npc.pk for pk, _number in plan.cast):
            continue
        if plan.mission.is_draft or plan.mission.is_running:
            wording = _("%(name)s is in the encounter “%(encounter)s”, planned for “%(title)s”. Change that first.")
            raise ValidationError(wording % {"name": npc.name, "encounter": plan.name, "title": plan.mission.title})
        move.rely_on(aspect(plan.mission, "status"))  # Undo could reopen that mission.
