"""Ready-made characters that the GM offers, and that players pick."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.models import Seat
from characters.models import Character, Status
from characters.models.character import LIVING, OFFERABLE
from core.errors import Stale, Unchanged
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, never
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import listed
from sessions.models import Death, Entry, Reinforcement
from sessions.moves import deaths, roster
from sessions.rules.players import is_played_by


class Offered(Facts, kind="offered", public=never):
    names: tuple[Who, ...]
    withdrawn: bool

    @property
    def sentence(self) -> str:
        count = len(self.names)
        if self.withdrawn:
            return ngettext("%s is no longer on offer.", "%s are no longer on offer.", count) % listed(self.names)
        return ngettext("Players may now pick %s.", "Players may now pick %s.", count) % listed(self.names)


def can_be_offered(character: Character) -> bool:
    """Nobody plays it from a phone. A removed seat still marks the characters that it had."""
    is_played = character.seat is not None and not character.seat.is_removed
    return not (character.is_npc or is_played) and character.status in OFFERABLE


@declare("offer")
def offer(move: Move, *, characters: Sequence[Character], withdraw: bool = False) -> Entry:
    changed = [one for one in map(move.fetch, dict.fromkeys(characters)) if one.is_offered == withdraw]
    if not changed:
        raise Unchanged
    for character in changed:
        if not can_be_offered(character):
            raise ValidationError(
                _("%s cannot be offered: only a character whom nobody plays can, from the squad or the reserve.")
                % character.name
            )
        move.rely_on(aspect(character, "seat_id"))
        move.change(character, is_offered=not withdraw, seat=None)
    return move.log(Offered(names=Who.all(changed), withdrawn=withdraw))


@declare("pick", players=lambda viewer: True)
def pick(move: Move, *, offer: int) -> Entry:
    """`offer` is a character's id. It goes where a character that the player had made would, in one entry."""
    if (seat := move.viewer.seat) is None:
        raise ValidationError(_("Only a player with a seat can pick a character."))
    if own := move.campaign.characters.filter(seat=seat, status__in=LIVING).first():
        raise Unchanged if own.pk == offer else Stale(_("You already have a character: %s.") % own.name)
    found = next((one for one in Character.on_offer(move.campaign) if one.pk == offer), None)
    if found is None:
        raise Stale(_("That character is no longer on offer: somebody may have been quicker."))
    character, death = move.watch(found), _unreplaced_death(move, seat)
    if death and character.status == Status.SQUAD:
        raise ValidationError(_("You died on this mission: your next character must come as a reinforcement."))
    move.change(character, seat=seat, player=seat.name)
    if death and (request := death.latest_request) and request.status == Reinforcement.Status.GRANTED:
        return deaths.arrive(move, request=request, newcomer=character)
    if character.status == Status.RESERVE and not move.mission and roster.places_left(move) > 0:
        return roster.join(move, character=character)
    # During a mission, or if the squad is full, one from the reserve waits there until the GM brings it in.
    return move.log(roster.Seated(name=Who.of(character), seat=seat.name))


def _unreplaced_death(move: Move, seat: Seat) -> Death | None:
    waiting = Death.unreplaced(move.mission) if move.mission else ()
    return next((death for death in waiting if is_played_by(death.character, seat.pk, seat.name)), None)
