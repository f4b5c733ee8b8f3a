"""House rule: a player asks to signal the Realms, and the GM judges whether the place is quiet enough."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import IN_PLAY
from core.errors import Stale
from sessions.engine.declaration import declare, own_character
from sessions.engine.facts import Facts, Group, Who, always
from sessions.engine.move import Move, aspect
from sessions.models import Death, Entry


class SignalAsked(Facts, kind="signal_asked", public=always, group=Group.REINFORCEMENT):
    is_aftermath = True

    name: Who
    replaces: Who

    @property
    def sentence(self) -> str:
        return _("%(name)s wants to signal the Realms to replace %(replaces)s.") % vars(self)


@declare("ask-signal", players=own_character)
def ask(move: Move, *, death: Death, character: Character) -> Entry:
    """It is not yet a request, and is not counted as one. The GM agrees with the move `request`."""
    death, character = move.fetch(death), move.fetch(character)
    character.check_alive()
    if character.status not in IN_PLAY:
        raise ValidationError(_("%s is not at the table.") % character.name)
    death.check_can_be_signalled()
    if death.asker and death.asker.status in IN_PLAY:
        raise Stale(_("%s has already asked. It is for the GM to answer.") % death.asker.name)
    if refused := death.latest_request:
        move.rely_on(aspect(refused, "status"))
    move.change(death, asker=character)
    return move.log(SignalAsked(name=Who.of(character), replaces=Who.of(death.character)))


class SignalPutOff(Facts, kind="signal_put_off", public=always, group=Group.REINFORCEMENT):
    is_aftermath = True

    replaces: Who

    @property
    def sentence(self) -> str:
        return _("This place is not quiet enough: the signal to replace %(replaces)s must wait.") % vars(self)


@declare("put-off-signal")
def put_off(move: Move, *, death: Death) -> Entry:
    death = move.fetch(death)
    if death.asker_id is None:
        raise Stale
    move.change(death, asker=None)
    return move.log(SignalPutOff(replaces=Who.of(death.character)))
