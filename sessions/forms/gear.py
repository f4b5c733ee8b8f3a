"""Items, uses and Griffes that change hands."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.powers import MAX_GRIFFES
from characters import forms as sheet_forms
from characters.models import Character, Item
from sessions.forms.base import MoveForm
from sessions.forms.fields import RowField, TokenField


class OnTheListForm(MoveForm):
    gear = forms.CharField()

    def clean_gear(self) -> Any:
        if gear := self.campaign.house.gear.get(self.cleaned_data["gear"]):
            return gear
        raise ValidationError(gettext("That item is not on the list."))


class ListedGearForm(OnTheListForm):
    carrier = RowField(Character, required=False)


class BuyForm(ListedGearForm):
    carrier = RowField(Character)


class ListItemForm(MoveForm, sheet_forms.TypedGearForm):
    replaces = forms.CharField(required=False)


class TypedGearForm(MoveForm, sheet_forms.TypedGearForm):
    carrier = RowField(Character, required=False)


class ItemForm(MoveForm):
    item = RowField(Item)


class SellForm(ItemForm):
    price = forms.IntegerField(label=_("Price"), min_value=0, max_value=MAX_GRIFFES, required=False)


class HandOverForm(ItemForm):
    to = RowField(Character, required=False)


class HandGriffesForm(MoveForm):
    giver = RowField(Character)
    to = RowField(Character)
    amount = forms.IntegerField(label=_("Griffes"))


class UseForm(MoveForm):
    holder = TokenField(Item, Character)
    uses = forms.IntegerField(required=False)


class SetUsesForm(UseForm):
    uses = forms.IntegerField(label=_("Uses"))
