"""Death, and the paperwork for a replacement."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.words import Family
from characters.models import Character, Status
from characters.rules import NEWCOMER_SOCIAL_HEALTH
from core.forms import Line
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Prose, Who, always
from sessions.engine.fields import AsShown
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import joined
from sessions.models import Death, Entry, Reinforcement
from sessions.models.death import CAUSE_LENGTH, EPITAPH_LENGTH
from sessions.moves import roster
from sessions.moves.sheets import claim_name

Cause = Annotated[str, Line(label=gettext_lazy("Cause"), max_length=CAUSE_LENGTH)]
Epitaph = Annotated[str, Line(label=gettext_lazy("Epitaph"), max_length=EPITAPH_LENGTH)]


class LastWords(Facts):
    name: Who
    cause: Prose
    epitaph: Prose


class Died(LastWords, kind="death", public=always, group=Group.DEATH):
    @property
    def sentence(self) -> str:
        return (_("%(name)s dies. Cause: %(cause)s") if self.cause else _("%(name)s dies.")) % vars(self)


@declare("die")
def die(move: Move, *, character: Character, cause: Cause = "", epitaph: Epitaph = "") -> Entry:
    character = move.fetch(character)
    character.check_alive()
    if character.status != Status.SQUAD:
        raise ValidationError(_("%s is not at the table.") % character.name)
    move.change(character, status=Status.DEAD, physical_health=0)
    move.add(Death(character=character, mission=move.mission, cause=cause, epitaph=epitaph))
    move.touch("squad")
    claim_name(move, character)
    return move.log(Died(name=Who.of(character), cause=cause, epitaph=epitaph))


class EpitaphWritten(LastWords, kind="epitaph", public=always, group=Group.DEATH):
    @property
    def sentence(self) -> str:
        completed = _("The death certificate of %(name)s is completed.") % vars(self)
        return joined(completed, self.cause and _("Cause: %(cause)s") % vars(self))


@declare("epitaph")
def write_epitaph(move: Move, *, death: Death, cause: Cause = "", epitaph: Epitaph = "", seen: AsShown = None) -> Entry:
    """The right words often come after the death."""
    death = move.edit(death, seen, cause=cause, epitaph=epitaph)
    return move.log(EpitaphWritten(name=Who.of(death.character), cause=death.cause, epitaph=death.epitaph))


class Requested(Facts, kind="request", public=always, group=Group.REINFORCEMENT):
    replaces: Who
    number: int
    guaranteed: bool
    in_combat: bool = False

    @property
    def sentence(self) -> str:
        asked = _("The squad signals the Realms to replace %(replaces)s.") % vars(self)
        allowed = self.in_combat and _("The GM allows it in the middle of a fight.")
        return joined(asked, allowed, self.guaranteed and _("It is the first request: they must grant it."))


@declare("request")
def request(move: Move, *, death: Death) -> Entry:
    """The mission's first request is granted as it is sent."""
    death = move.fetch(death)
    earlier = death.latest_request
    move.rely_on(*([aspect(earlier, "status")] if earlier else []))
    filed = move.add(Reinforcement(death=death))
    move.rely_on(aspect(move.squad()[0], "status"))
    move.touch("requests", aspect(death, "asker_id"))
    if death.asker_id:
        move.change(death, asker=None)
    return move.log(
        Requested(
            replaces=Who.of(death.character),
            number=filed.number,
            guaranteed=filed.is_guaranteed,
            in_combat=filed.mission.encounters.filter(is_running=True).exists(),
        )
    )


class Answered(Facts, kind="answer", public=always, group=Group.REINFORCEMENT):
    replaces: Who
    number: int
    granted: bool

    @property
    def sentence(self) -> str:
        if self.granted:
            return _("The Realms grant a replacement for %(replaces)s.") % vars(self)
        return _("The Realms refuse to replace %(replaces)s.") % vars(self)


@declare("answer")
def answer(move: Move, *, request: Reinforcement, granted: bool) -> Entry:
    request = move.fetch(request)
    status = Reinforcement.Status.GRANTED if granted else Reinforcement.Status.REFUSED
    if request.status == status:
        raise ValidationError(_("The Realms have already dealt with this request."))
    move.change(request, status=status)
    return move.log(Answered(replaces=Who.of(request.death.character), number=request.number, granted=granted))


class Arrived(Facts, kind="reinforcement", public=always, group=Group.REINFORCEMENT):
    name: Who
    family: Family
    replaces: Who

    @property
    def sentence(self) -> str:
        wording = _("%(name)s (%(family)s) arrives to replace %(replaces)s, with a social health of 1.")
        return wording % (vars(self) | {"family": self.family.label})


@declare("arrive")
def arrive(move: Move, *, request: Reinforcement, newcomer: Character, hand_over: bool = False) -> Entry:
    """A newcomer who has no player goes to the dead one's. With `hand_over`, so does somebody else's."""
    request, newcomer = move.fetch(request), move.fetch(newcomer)
    if newcomer.is_npc or newcomer.status != Status.RESERVE:
        raise ValidationError(_("%s is not in the reserve.") % newcomer.name)
    roster.check_room(move)
    dead = request.death.character
    move.rely_on(aspect(newcomer, "scores"))
    move.change(
        newcomer,
        status=Status.SQUAD,
        social_health=NEWCOMER_SOCIAL_HEALTH,
        is_offered=False,
        player=dead.player if hand_over else newcomer.player or dead.player,
        seat_id=dead.seat_id if hand_over else newcomer.seat_id or dead.seat_id,
    )
    move.change(request, status=Reinforcement.Status.ARRIVED, newcomer=newcomer)
    move.touch("squad")
    return move.log(Arrived(name=Who.of(newcomer), family=Family(newcomer.family), replaces=Who.of(dead)))
