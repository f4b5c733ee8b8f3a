from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypedDict

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.powers import (
    DEFAULT_USES,
    MAX_AMOUNT,
    MAX_GRIFFES,
    MAX_USES,
    MAX_WEIGHT,
    NAME_LENGTH,
    POWER_TEXT_LENGTH,
    Effect,
    Gear,
    Power,
    Reach,
)
from campaigns.words import Emblem, Family, Secondary
from characters import address, drawn, faces, oddities, rules
from characters.models import Character, Item
from characters.models.character import DESCRIPTION_LENGTH, ODDITY_LENGTH, PLAYER_LENGTH
from characters.models.power import power_columns
from core.forms import Line, Paragraphs, faults_of, too_long


class SheetValues(TypedDict, total=False):
    """The columns of a character that the builder's forms give, and its starting gear."""

    name: str
    family: str
    player: str
    description: str
    quirk: str
    grudge: str
    keepsake: str
    face: int
    strength: int
    agility: int
    endurance: int
    knowledge: int
    perception: int
    cunning: int
    charisma: int
    patter: int
    intimidation: int
    griffes: int
    gear: Sequence[Gear]
    # A spreadsheet's alone.
    awarded_points: int
    # An NPC's alone.
    carry_capacity: int
    emblem: str
    in_bestiary: bool
    power_name: str
    effect: str
    amount: int
    reach: str
    power_text: str
    max_uses: int | None


class HouseForm(forms.Form):
    """A form that depends on the house rules."""

    use_required_attribute = False

    def __init__(self, house: HouseRules, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.house = house

    @property
    def value(self) -> Any:
        """What a valid one gives to a move."""
        return self.cleaned_data


class PowerFields(forms.Form):
    effect = forms.ChoiceField(label=_("Power"), choices=[("", _("No power")), *Effect.choices], required=False)
    amount = forms.IntegerField(
        label=_("Amount"),
        help_text=_("Points, dice or face."),
        min_value=1,
        max_value=MAX_AMOUNT,
        initial=1,
        required=False,
    )
    reach = forms.ChoiceField(label=_("Dice it may touch"), choices=Reach.choices, initial=Reach.OWN, required=False)
    max_uses = forms.IntegerField(
        label=_("Uses"),
        help_text=_("Empty: unlimited."),
        min_value=1,
        max_value=MAX_USES,
        initial=DEFAULT_USES,
        required=False,
    )
    power_text = Line(label=_("In words"), max_length=POWER_TEXT_LENGTH, required=False)

    def clean_power_text(self) -> str:
        words = str(self.cleaned_data["power_text"])
        if words and self.cleaned_data.get("effect") == "":
            raise ValidationError(
                gettext("With no power, these words would be lost: choose “Words alone”, or clear them.")
            )
        return words

    def take_power(self, name: str) -> Power | None:
        data = self.cleaned_data
        effect, amount, reach, uses, text = (data.pop(field, None) for field in PowerFields.base_fields)
        return Power(name, Effect(effect), amount or 1, Reach(reach or Reach.OWN), uses, text or "") if effect else None


class TypedGearForm(PowerFields, HouseForm):
    name = Line(label=_("Item"), max_length=NAME_LENGTH)
    weight = forms.IntegerField(label=_("Weight"), min_value=0, max_value=MAX_WEIGHT, initial=1, required=False)
    price = forms.IntegerField(label=_("Price"), min_value=0, max_value=MAX_GRIFFES, initial=0, required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        name, weight, price = data.pop("name", ""), data.pop("weight", None), data.pop("price", None)
        return data | {"gear": Gear(name, 1 if weight is None else weight, price or 0, self.take_power(name))}

    @property
    def value(self) -> Any:
        return self.cleaned_data["gear"]


class SheetForm(HouseForm):
    """What every sheet has. The model has the last word on whether it is legal."""

    name = Line(label=_("Name"), max_length=NAME_LENGTH)
    family = forms.ChoiceField(
        label=_("Family"),
        choices=Family.choices,
        error_messages={"required": _("Choose one of the six families: Imp, Fairy, Gnome, Goblin, Sprite or Yokai.")},
    )
    description = Paragraphs(label=_("Description"), max_length=DESCRIPTION_LENGTH, required=False)

    is_npc = False
    awarded_points = 0

    def __init__(self, house: HouseRules, *args: Any, **kwargs: Any) -> None:
        super().__init__(house, *args, **kwargs)
        for key in Secondary.values:
            field = forms.IntegerField(label=house.name_of(key), min_value=0, max_value=rules.MAX_SCORE)
            field.initial = 2 if self.is_npc else house.min_score
            if not self.is_npc:  # Where the steppers stop. The rules word the refusal of a typed score.
                field.widget.attrs |= {"min": house.min_score, "max": house.max_score or rules.MAX_SCORE}
            self.fields[key] = field

    @property
    def build(self) -> rules.Build:
        """The scores as they stand, even half typed: an unreadable one counts as 0."""
        return rules.Build({key: self._lenient(key) or 0 for key in Secondary.values}, self.house)

    @property
    def points_left(self) -> int:
        return rules.POINTS + self.awarded_points - self.build.points

    def clean(self) -> dict[str, Any]:
        """An emblem or an oddity that the request leaves out keeps its value."""
        unnamed = {"emblem", *oddities.KINDS} - self.data.keys()
        return {name: value for name, value in (super().clean() or {}).items() if name not in unnamed}

    def _lenient(self, name: str) -> Any:
        try:
            return self.fields[name].clean(self[name].value())
        except ValidationError:
            return None


class Oddity(Line):
    # One line, in a box that wraps it, so that a phone shows the end of the joke.
    widget = forms.Textarea(attrs={"rows": 2})

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=ODDITY_LENGTH, required=False, **options)


class PlayerSheetForm(SheetForm):
    player = Line(label=_("Player"), max_length=PLAYER_LENGTH, required=False)
    quirk = Oddity(label=_("Quirk"))
    grudge = Oddity(label=_("Grudge"))
    keepsake = Oddity(label=_("Worthless possession"))


class NpcSheetForm(PowerFields, SheetForm):
    family = forms.ChoiceField(label=_("Family"), choices=[("", _("None")), *Family.choices], required=False)
    emblem = forms.ChoiceField(label=_("Emblem"), choices=[("", _("No emblem")), *Emblem.choices], required=False)
    carry_capacity = forms.IntegerField(
        label=_("Carrying capacity"), min_value=0, max_value=99, initial=rules.STARTING_CAPACITY
    )
    power_name = Line(label=_("Name of the power"), max_length=NAME_LENGTH, required=False)

    in_bestiary = forms.BooleanField(label=_("Keep it in the bestiary: only copies of it fight"), required=False)

    is_npc = True

    def clean(self) -> dict[str, Any]:
        power = self.take_power("")
        return (super().clean() or {}) | power_columns(power)


class StartingKitForm(SheetForm):
    griffes = forms.IntegerField(label=_("Griffes"), min_value=0, max_value=MAX_GRIFFES, initial=0, required=False)
    gear = forms.MultipleChoiceField(label=_("Starting gear"), required=False)
    other_gear = Paragraphs(
        label=_("Other gear"),
        help_text=_("One item a line, each of weight 1."),
        max_length=600,
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.armoury = self.house.gear
        self.fields["gear"].choices = [(name, name) for name in self.armoury]  # type: ignore[attr-defined]

    @property
    def kit(self) -> list[Gear]:
        typed = [line.strip() for line in (self._lenient("other_gear") or "").splitlines() if line.strip()]
        return [self.armoury[name] for name in self._lenient("gear") or ()] + [Gear(name) for name in typed]

    @property
    def load(self) -> int:
        return sum(gear.weight for gear in self.kit)

    @property
    def capacity(self) -> int:
        return (self._lenient("carry_capacity") or 0) if self.is_npc else rules.STARTING_CAPACITY

    def clean_other_gear(self) -> str:
        if long := next((gear.name for gear in self.kit if len(gear.name) > NAME_LENGTH), None):
            raise ValidationError(f"{long[:20]}… — {too_long(long, NAME_LENGTH)}")
        return ""

    def clean(self) -> dict[str, Any]:
        data = super().clean() or {}
        data.pop("other_gear", None)
        return data | {"gear": self.kit, "griffes": data.get("griffes") or 0}


class PlayersBuilderForm(PlayerSheetForm):
    """Starting gear is the GM's gift, so a player's own builder has none."""

    # Not of type "hidden", which a draft would not keep.
    face = forms.IntegerField(
        label=_("Face number"),
        min_value=1,
        max_value=faces.MAX_FACE,
        required=False,
        widget=forms.NumberInput({"hidden": True}),
    )

    @property
    def drawings(self) -> dict[str, str]:
        """Its face in each family."""
        return {family: faces.drawing_of(family, self._lenient("face") or 1) for family in Family.values}

    @property
    def drawing(self) -> str:
        return self.drawings.get(self._lenient("family"), faces.STRANGER)

    def clean_face(self) -> int:
        return self.cleaned_data["face"] or 0

    def clean(self) -> dict[str, Any]:
        # Said here as well as by the model, so that every fault shows at the first try.
        if not self.errors.keys() & set(Secondary.values):
            for fault in self.build_faults():
                self.add_error(None, fault)
        return super().clean() or {}

    def build_faults(self) -> list[str]:
        return self.build.faults()


class BuilderForm(PlayersBuilderForm, StartingKitForm):
    pass


class OpenBuilderForm(BuilderForm):
    """With no campaign. No model is saved, so the form has the last word."""

    def clean(self) -> dict[str, Any]:
        if self.load > self.capacity:
            wording = gettext("The gear weighs %(load)s, for a carrying capacity of %(capacity)s.")
            self.add_error(None, wording % {"load": self.load, "capacity": self.capacity})
        return super().clean()

    def character(self, campaign: Campaign) -> Character:
        """What a valid one gives, to be printed and never saved."""
        columns = dict(self.cleaned_data)
        items = [Item.from_gear(gear) for gear in columns.pop("gear")]
        character = Character(campaign=campaign, **columns)
        character.unsaved_items = items
        character.physical_health, character.social_health = character.max_physical_health, character.max_social_health
        return character

    def unreadable(self) -> list[str]:
        """The faults of the fields that were filled in. A character that is only unfinished has none."""
        return faults_of(self, only=[name for name in self.fields if self.data.get(name)])


class AddressForm(forms.Form):
    address = forms.CharField(
        label=_("Address of the character"),
        help_text=_("From the builder with no account, on this server or another."),
        widget=forms.TextInput({"inputmode": "url", "autocomplete": "off", "placeholder": "…/build/?name=…"}),
    )

    def clean_address(self) -> str:
        """Its query string."""
        return address.write(address.read_pasted(self.cleaned_data["address"]))


class NpcBuilderForm(NpcSheetForm, StartingKitForm):
    number = forms.IntegerField(label=_("How many"), min_value=1, max_value=12, initial=1)

    @property
    def value(self) -> Any:
        return {name: value for name, value in self.cleaned_data.items() if name != "number"}


def starting_values(house: HouseRules) -> dict[str, Any]:
    """The scores that an address leaves out."""
    return dict.fromkeys(Secondary.values, house.min_score)


def rolled(
    house: HouseRules, typed: Mapping[str, Any], others: Sequence[Character], source: Random, *, part: str
) -> dict[str, Any]:
    """What one of the builder's dice fills in: one of `drawn.PARTS`, or else everything."""
    family = source.choice(Family.values)
    if part not in drawn.PARTS:
        return drawn.sheet(house, family, source, others)
    if typed.get("family") in Family.values:
        family = typed["family"]
    again = {part: drawn.part(part, family, source, others, typed.get(part, ""))}
    return again | {"family": family} if part == "name" else again
