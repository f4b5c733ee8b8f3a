"""What a power and a kind of item are. House settings list them; `characters` and `sessions` use them."""

from dataclasses import dataclass
from typing import Annotated

from django.core.exceptions import ValidationError
from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext, pgettext
from pydantic import ConfigDict, Field, StringConstraints

DEFAULT_USES = 3
MAX_USES = 10
MAX_AMOUNT = 99
MAX_WEIGHT = 99
MAX_GRIFFES = 999_999
NAME_LENGTH = 50
POWER_TEXT_LENGTH = 100

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=NAME_LENGTH)]


class Effect(TextChoices):
    ADD = "add", gettext_lazy("Add to the total")
    SUBTRACT = "subtract", gettext_lazy("Take from the other side")
    REROLL = "reroll", gettext_lazy("Reroll dice")
    NUDGE = "nudge", gettext_lazy("Move a die up or down")
    SET = "set", gettext_lazy("Set a die to a face")
    WORDS = "words", gettext_lazy("Words alone: the GM rules")


class Reach(TextChoices):
    OWN = "own", gettext_lazy("own dice")
    SIDE = "side", gettext_lazy("own side's dice")
    OTHER = "other", gettext_lazy("other side's dice")


@dataclass(frozen=True)
class Power:
    """`amount` is points, a number of dice, pips or a face, according to the effect. No `uses`: unlimited."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    name: Name
    effect: Effect
    amount: int = 1
    reach: Reach = Reach.OWN
    uses: int | None = DEFAULT_USES
    text: Annotated[str, Field(max_length=POWER_TEXT_LENGTH)] = ""

    def __post_init__(self) -> None:
        most = {Effect.SET: 6, Effect.NUDGE: 5}.get(self.effect, MAX_AMOUNT)
        if not 1 <= self.amount <= most:
            raise ValidationError(_("This power's amount must be from 1 to %s.") % most)
        if self.uses is not None and not 1 <= self.uses <= MAX_USES:
            raise ValidationError(_("A power has from 1 to %s uses, or is unlimited.") % MAX_USES)

    @property
    def touches_dice(self) -> bool:
        return self.effect in (Effect.REROLL, Effect.NUDGE, Effect.SET)

    @property
    def summary(self) -> str:
        wording = {
            Effect.ADD: _("+%(amount)s to the total"),
            Effect.SUBTRACT: _("−%(amount)s to the threshold or the opposing total"),
            Effect.REROLL: ngettext(
                "Reroll %(amount)s die (%(reach)s)", "Reroll up to %(amount)s dice (%(reach)s)", self.amount
            ),
            Effect.NUDGE: _("Move a die up or down by %(amount)s (%(reach)s)"),
            Effect.SET: _("Set a die to %(amount)s (%(reach)s)"),
            Effect.WORDS: _("The GM rules on its effect"),
        }
        reach = {
            Reach.OWN: pgettext("in a power's summary", "own dice"),
            Reach.SIDE: pgettext("in a power's summary", "own side's dice"),
            Reach.OTHER: pgettext("in a power's summary", "other side's dice"),
        }
        return wording[self.effect] % {"amount": self.amount, "reach": reach[self.reach]}


@dataclass(frozen=True)
class Gear:
    __pydantic_config__ = ConfigDict(extra="forbid")

    name: Name
    weight: Annotated[int, Field(ge=0, le=MAX_WEIGHT)] = 1
    price: Annotated[int, Field(ge=0, le=MAX_GRIFFES)] = 0
    power: Power | None = None

    @property
    def description(self) -> str:
        return f"{self.power.summary}. {self.power.text}" if self.power else ""
