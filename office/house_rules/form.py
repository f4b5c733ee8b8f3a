from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns import stock
from campaigns.house import MAX_THRESHOLD, SETTINGS, THRESHOLD_PER_CHARACTER, TIES, HouseRules
from campaigns.powers import NAME_LENGTH, Power
from campaigns.words import CHARACTERISTICS, SECONDARIES, SECONDARIES_OF, Difficulty, Family, Rounding
from characters import rules
from characters.forms import PowerFields
from characters.models.power import power_columns
from core.forms import Line
from core.text import fold
from sessions.rules import odds

SQUAD_SIZES = range(1, 9)
# 20 points over nine secondaries is a little more than 2 each.
AVERAGE_SCORE = 2
EXAMPLE = dict(zip(SECONDARIES, (3, 2, 2, 3, 3, 2, 2, 2, 1), strict=True))


class FamilyPowerForm(PowerFields):
    name = Line(label=gettext_lazy("Name of the power"), max_length=NAME_LENGTH)

    def __init__(self, data: Any, family: str, power: Power) -> None:
        super().__init__(data, prefix=family, initial={"name": power.name, **power_columns(power)})
        self.family, self.default = Family(family), stock.family_power(family)
        self.fields["effect"].required = True
        self.fields["effect"].choices = self.fields["effect"].choices[1:]  # type: ignore[attr-defined]
        self.fields["max_uses"].label = _("Uses a mission")

    def clean(self) -> dict[str, Any]:
        return {"power": self.take_power(self.cleaned_data.get("name", ""))}


class RulesForm(forms.Form):
    min_score = forms.TypedChoiceField(label=SETTINGS["min_score"], choices=[(1, "1"), (0, "0")], coerce=int)
    max_score = forms.IntegerField(label=SETTINGS["max_score"], min_value=3, max_value=rules.MAX_SCORE, required=False)
    rounding = forms.ChoiceField(label=SETTINGS["rounding"], choices=Rounding.choices)
    ties_succeed = forms.TypedChoiceField(
        label=SETTINGS["ties_succeed"],
        choices=list(TIES.items()),
        coerce=lambda value: value == "True",
    )

    def __init__(self, data: Any, house: HouseRules) -> None:
        super().__init__(data, initial=dict(house))
        self.house = house
        for key in SECONDARIES:
            self.fields[key] = Line(
                label=CHARACTERISTICS[key], max_length=20, required=False, initial=house.custom_name(key)
            )
            self.fields[key].widget.attrs["placeholder"] = CHARACTERISTICS[key]
        for level in Difficulty:
            for size in SQUAD_SIZES:
                field = forms.IntegerField(
                    label=f"{level.label}, {size}", min_value=0, max_value=MAX_THRESHOLD, required=False
                )
                field.initial = house.thresholds.get(level, {}).get(size)
                field.widget.attrs |= {"placeholder": THRESHOLD_PER_CHARACTER[level] * size, "aria-label": field.label}
                self.fields[f"{level}-{size}"] = field
        self.powers = [FamilyPowerForm(data, family, house.power_of(family)) for family in Family.values]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        names = [data.get(key) or str(CHARACTERISTICS[key]) for key in CHARACTERISTICS]
        if twice := [name for name in names if [fold(other) for other in names].count(fold(name)) > 1]:
            self.add_error(None, _("Two characteristics are called “%s”.") % twice[0])
        for form in self.powers:
            for name, errors in form.errors.items():
                label = form.fields[name].label if name in form.fields else _("Power")
                self.add_error(None, [f"{form.family.label}, {label} — {error}" for error in errors])
        return data

    @property
    def rules(self) -> HouseRules:
        """What the form says, less what is the default anyway."""
        if not self.is_valid():
            return self.house
        data = self.cleaned_data
        return HouseRules(
            **{name: data[name] for name in self.base_fields},
            secondary_names={key: data[key] for key in SECONDARIES if data[key]},  # type: ignore[misc]
            thresholds={level: row for level in Difficulty if (row := self._thresholds(level))},
            family_powers={
                form.family: form.cleaned_data["power"]
                for form in self.powers
                if form.cleaned_data["power"] != form.default
            },
            armoury=self.house.armoury,
        )

    def _thresholds(self, level: Difficulty) -> dict[int, int]:
        """By the squad's size. Those that a file gave to sizes which the form lacks are kept."""
        typed = {size: self.cleaned_data[f"{level}-{size}"] for size in SQUAD_SIZES}
        merged = {**self.house.thresholds.get(level, {}), **typed}
        return {size: threshold for size, threshold in merged.items() if threshold is not None}

    def examples(self) -> dict[str, Any]:
        house = self.rules

        def cell(level: Difficulty, size: int) -> dict[str, Any]:
            chance = odds.success(
                AVERAGE_SCORE * size, threshold=house.threshold(level, size), ties_succeed=house.ties_succeed
            )
            return {"field": self[f"{level}-{size}"], "chance": chance}

        return {
            "house": house,
            "example": rules.Build(EXAMPLE, house),
            "highest": min(house.max_score or rules.POINTS, rules.POINTS - 8 * house.min_score),
            "name_fields": [
                (CHARACTERISTICS[primary], [self[key] for key in keys]) for primary, keys in SECONDARIES_OF.items()
            ],
            "levels": Difficulty.labels,
            "grid": [(size, [cell(level, size) for level in Difficulty]) for size in SQUAD_SIZES],
            "powers": [(form, house.power_of(form.family)) for form in self.powers],
        }
