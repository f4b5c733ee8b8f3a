"""Damage and healing."""

from typing import Annotated

from django.core.exceptions import ValidationError
from django.forms import ChoiceField, IntegerField
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from characters.models.character import TRACKS
from sessions.engine.declaration import declare
from sessions.engine.facts import Facts, Group, Who, unless_in_reserve
from sessions.engine.move import Move, aspect
from sessions.models import Entry


class HealthChanged(Facts, kind="health", public=unless_in_reserve, group=Group.HEALTH):
    is_aftermath = True

    name: Who
    track: str
    before: int
    after: int
    maximum: int

    @property
    def sentence(self) -> str:
        wording = {
            ("physical", True): _("%(name)s loses %(points)s physical health (%(after)s/%(maximum)s)."),
            ("physical", False): _("%(name)s regains %(points)s physical health (%(after)s/%(maximum)s)."),
            ("social", True): _("%(name)s loses %(points)s social health (%(after)s/%(maximum)s)."),
            ("social", False): _("%(name)s regains %(points)s social health (%(after)s/%(maximum)s)."),
        }[self.track, self.after < self.before]
        return wording % (vars(self) | {"points": abs(self.after - self.before)})

    def for_players(self) -> Facts:
        """House rule: players see that an NPC was hurt, and no figure."""
        if not self.name.is_npc:
            return self
        hurt = self.after < self.before
        return NpcHealthChanged(name=self.name, track=self.track, hurt=hurt, before=None, after=None, maximum=None)


class NpcHealthChanged(Facts):
    kind = HealthChanged.kind
    is_aftermath = True

    name: Who
    track: str
    hurt: bool
    # Null rather than missing in the exports, for programs that read them.
    before: None
    after: None
    maximum: None

    @property
    def sentence(self) -> str:
        return (_("%(name)s takes a hit.") if self.hurt else _("%(name)s gets some strength back.")) % vars(self)


@declare("health")
def adjust(
    move: Move,
    *,
    character: Character,
    track: Annotated[str, ChoiceField(choices=[(track, track) for track in TRACKS])],
    points: Annotated[int, IntegerField(label=gettext_lazy("Points"))],
    lose: bool = False,
) -> Entry:
    """Damage is negative, or comes with `lose`. The result stays between 0 and the maximum."""
    character, points = move.fetch(character), -abs(points) if lose else points
    character.check_alive()
    before, maximum = getattr(character, f"{track}_health"), getattr(character, f"max_{track}_health")
    after = min(maximum, max(0, before + points))
    if after == before:
        raise ValidationError(
            _("That health is already at %(health)s out of %(maximum)s for %(name)s.")
            % {"name": character.name, "health": before, "maximum": maximum}
        )
    move.rely_on(aspect(character, "scores"))
    move.change(character, **{f"{track}_health": after})
    return move.log(HealthChanged(name=Who.of(character), track=track, before=before, after=after, maximum=maximum))
