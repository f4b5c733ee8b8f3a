"""What the Realms give between missions."""

from collections.abc import Sequence
from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from campaigns.powers import MAX_GRIFFES
from characters.models import Character
from characters.models.character import RANK_LENGTH
from characters.rules import STARTING_CAPACITY
from core.forms import Line
from core.text import signed
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Who, unless_in_reserve
from sessions.engine.move import Move, aspect
from sessions.engine.phrases import in_griffes, listed
from sessions.models import Entry
from sessions.moves.griffes import add_griffes


class Awarded(Facts, kind="award", public=unless_in_reserve):
    names: tuple[Who, ...]
    points: int
    capacity: int
    griffes: int
    rank: str

    @property
    def sentence(self) -> str:
        gifts = [
            self.points and ngettext("%s point", "%s points", abs(self.points)) % signed(self.points),
            self.capacity and _("%s carrying capacity") % signed(self.capacity),
            self.griffes and in_griffes(self.griffes),
            self.rank and _("the rank of %s") % self.rank,
        ]
        return _("The Realms reward %(who)s: %(what)s.") % {
            "who": listed(self.names),
            "what": listed(filter(None, gifts)),
        }


@declare("award")
def award(
    move: Move,
    *,
    characters: Sequence[Character] = (),
    points: Annotated[int, IntegerField(label=gettext_lazy("Extra points"), min_value=-20, max_value=20)] = 0,
    capacity: Annotated[int, IntegerField(label=gettext_lazy("Extra capacity"), min_value=-20, max_value=20)] = 0,
    griffes: Annotated[int, IntegerField(label=gettext_lazy("Griffes"), min_value=0, max_value=MAX_GRIFFES)] = 0,
    rank: Annotated[str, Line(label=gettext_lazy("Rank"), max_length=RANK_LENGTH)] = "",
) -> Entry:
    """House rule. Each of the characters gets all of it. Negative points or capacity mend a mistake."""
    if not move.campaign.in_realms:
        raise ValidationError(_("Points and capacity are awarded between missions (house rule)."))
    characters = list(dict.fromkeys(map(move.fetch, characters)))
    if not characters or griffes < 0 or not (points or capacity or griffes or rank):
        raise ValidationError(_("Pick somebody, and something to give them."))
    for one in characters:
        one.check_alive()
        if -points > one.points_to_spend:
            raise ValidationError(
                _("Only unspent points can be taken back, and %(name)s has %(points)s.")
                % {"name": one.name, "points": one.points_to_spend}
            )
        if one.carry_capacity + capacity < STARTING_CAPACITY:
            raise ValidationError(_("Carrying capacity starts at %s.") % STARTING_CAPACITY)
        move.touch(aspect(one, "scores"), aspect(one, "load"))
        move.change(
            one,
            awarded_points=one.awarded_points + points,
            carry_capacity=one.carry_capacity + capacity,
            rank=rank or one.rank,
        )
        if griffes:
            add_griffes(move, one, griffes)
    return move.log(Awarded(names=Who.all(characters), points=points, capacity=capacity, griffes=griffes, rank=rank))
