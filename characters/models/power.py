from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from campaigns.powers import DEFAULT_USES, NAME_LENGTH, POWER_TEXT_LENGTH, Effect, Power, Reach
from core.models import Row, token_of


class PowerHolder(Row):
    """A character or an item: something that may have a power, and counts its uses."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="%(class)ss")
    name = models.CharField(max_length=NAME_LENGTH)

    effect = models.CharField(max_length=10, choices=Effect, blank=True)
    amount = models.PositiveSmallIntegerField(default=1)
    reach = models.CharField(max_length=10, choices=Reach, default=Reach.OWN)
    power_text = models.CharField(max_length=POWER_TEXT_LENGTH, blank=True)
    max_uses = models.PositiveSmallIntegerField(default=DEFAULT_USES, null=True, blank=True)
    uses_spent = models.PositiveSmallIntegerField(default=0)

    _gm_sets_uses = False

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def power(self) -> Power | None:
        return self._own_power(self.name)

    @property
    def uses(self) -> int | None:
        """The uses left, or None when they are not counted."""
        power = self.power
        return max(0, power.uses - self.uses_spent) if power and power.uses else None

    @property
    def token(self) -> str:
        return token_of(self)

    def use(self) -> None:
        """Spends one use of the power. In the Realms, a use costs nothing."""
        with transaction.atomic():
            self.refresh_from_db()
            power = self._required_power()
            self._check_usable()
            if self.campaign.in_realms or power.uses is None:
                return
            if not self.uses:
                raise ValidationError(_("“%s” is spent. It recharges back in the Realms.") % power.name)
            self.uses_spent += 1
            self.save()

    def set_uses(self, uses: int) -> None:
        """The GM's last word, and the only way to get a use back outside the Realms."""
        power = self._required_power()
        if power.uses is None:
            raise ValidationError(_("The uses of “%s” are not counted.") % power.name)
        if not 0 <= uses <= power.uses:
            raise ValidationError(
                _("“%(name)s” can have from 0 to %(most)s uses.") % {"name": power.name, "most": power.uses}
            )
        self.uses_spent, self._gm_sets_uses = power.uses - uses, True
        try:
            self.save()
        finally:
            self._gm_sets_uses = False

    def _check_usable(self) -> None:
        raise NotImplementedError

    def _required_power(self) -> Power:
        if power := self.power:
            return power
        raise ValidationError(_("“%s” has no power.") % self.name)

    def _own_power(self, name: str) -> Power | None:
        if not self.effect:
            return None
        return Power(name, Effect(self.effect), self.amount, Reach(self.reach), self.max_uses, self.power_text)

    def _check_uses(self, stored: "PowerHolder | None") -> None:
        power, before = self.power, stored.uses_spent if stored else 0
        if self.uses_spent > before and self.uses_spent > ((power and power.uses) or 0):
            raise ValidationError(_("“%s” does not have that many uses.") % self.name)
        if self.uses_spent < before and not self._gm_sets_uses and stored and not stored.campaign.in_realms:
            raise ValidationError(_("“%s” recharges only back in the Realms.") % self.name)


def power_columns(power: Power | None) -> dict[str, Any]:
    if power is None:
        return {"effect": "", "power_text": ""}
    return {
        "effect": power.effect.value,
        "amount": power.amount,
        "reach": power.reach.value,
        "power_text": power.text,
        "max_uses": power.uses,
    }
