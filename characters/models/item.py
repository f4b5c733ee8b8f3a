from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.powers import MAX_GRIFFES, MAX_WEIGHT, Gear
from characters.models.character import Character
from characters.models.power import PowerHolder, power_columns

# Weightless items would otherwise outgrow the printed sheet.
MAX_ITEMS_CARRIED = 10


class Item(PowerHolder):
    # No carrier: it lies in the squad's stash.
    carrier = models.ForeignKey(Character, models.CASCADE, null=True, blank=True, related_name="items")
    weight = models.PositiveSmallIntegerField(default=1, validators=[MaxValueValidator(MAX_WEIGHT)])
    price = models.PositiveIntegerField(default=0, validators=[MaxValueValidator(MAX_GRIFFES)])
    # Loot that the GM has put in the stash, and that the squad has yet to find.
    is_hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                name="item_uses_within_maximum",
                condition=Q(uses_spent=0) | Q(max_uses__isnull=False, uses_spent__lte=F("max_uses")),
            ),
            models.CheckConstraint(name="hidden_item_is_in_stash", condition=Q(is_hidden=False) | Q(carrier=None)),
        ]

    @classmethod
    def visible_to(cls, viewer: Viewer) -> "models.QuerySet[Item]":
        items = viewer.campaign.items.all()
        if viewer.is_gm:
            return items
        return items.filter(Q(carrier=None, is_hidden=False) | Q(carrier__in=Character.visible_to(viewer)))

    @classmethod
    def from_gear(cls, gear: Gear, **fields: object) -> Self:
        return cls(name=gear.name, weight=gear.weight, price=gear.price, **power_columns(gear.power), **fields)

    @property
    def resale_price(self) -> int:
        """House rule: half its price, rounded down."""
        return self.price // 2

    @property
    def gear(self) -> Gear:
        return Gear(self.name, self.weight, self.price, self.power)

    def clean(self) -> None:
        stored = self.stored()
        self._check_uses(stored)
        if self.is_hidden and self.carrier_id:
            raise ValidationError(_("Only an item in the stash can be hidden."))
        if self.carrier_id and (not stored or stored.carrier_id != self.carrier_id or stored.weight < self.weight):
            self._check_room(Character.objects.get(pk=self.carrier_id))

    def check_stored(self) -> None:
        """The rules, for a row that did not come through `save`."""
        if self.carrier and (self.carrier.void or self.carrier.items.count() > MAX_ITEMS_CARRIED):
            raise ValidationError(_("A sheet has room for %s items at most.") % MAX_ITEMS_CARRIED)
        self.clean()

    def _check_room(self, carrier: Character) -> None:
        if carrier.campaign_id != self.campaign_id:
            raise ValidationError(_("%s belongs to another campaign.") % carrier.name)
        carrier.check_alive()
        weights = list(carrier.items.exclude(pk=self.pk).values_list("weight", flat=True))
        if sum(weights) + self.weight > carrier.carry_capacity:
            raise ValidationError(
                _("%(name)s cannot carry “%(item)s”: the load would be %(load)s, for a capacity of %(capacity)s.")
                % {
                    "name": carrier.name,
                    "item": self.name,
                    "load": sum(weights) + self.weight,
                    "capacity": carrier.carry_capacity,
                }
            )
        if len(weights) >= MAX_ITEMS_CARRIED:
            raise ValidationError(_("A sheet has room for %s items at most.") % MAX_ITEMS_CARRIED)

    def _check_usable(self) -> None:
        if self.carrier is None or self.carrier.is_dead:
            raise ValidationError(_("Nobody carries “%s”, so it cannot be used.") % self.name)
