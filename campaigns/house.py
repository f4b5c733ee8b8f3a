"""A campaign's house settings. Only what the GM changed is stored, so the defaults follow the reader's language."""

from typing import Annotated, Any

from django.utils.translation import gettext_lazy
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from campaigns import stock
from campaigns.powers import Gear, Power
from campaigns.words import CHARACTERISTICS, SECONDARIES, Difficulty, Family, Rounding, Secondary

MAX_THRESHOLD = 9999
MAX_ARMOURY = 300
THRESHOLD_PER_CHARACTER = {
    Difficulty.EASY: 2,
    Difficulty.MEDIUM: 4,
    Difficulty.HARD: 6,
    Difficulty.VERY_HARD: 8,
    Difficulty.SUICIDAL: 10,
}

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20)]
Threshold = Annotated[int, Field(ge=0, le=MAX_THRESHOLD)]


class HouseRules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    secondary_names: dict[Secondary, Name] = {}
    min_score: int = Field(default=1, ge=0, le=1)
    max_score: int | None = Field(default=None, ge=3, le=30)
    rounding: Rounding = Rounding.NEAREST
    ties_succeed: bool = False
    thresholds: dict[Difficulty, dict[int, Threshold]] = {}
    family_powers: dict[Family, Power] = {}
    armoury: Annotated[tuple[Gear, ...], Field(max_length=MAX_ARMOURY)] | None = None

    def __hash__(self) -> int:
        # pydantic's own fails on the dictionaries.
        return hash((self.min_score, self.max_score, self.rounding, self.ties_succeed))

    def to_settings(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in self.model_dump(mode="json").items()
            if getattr(self, name) != type(self).model_fields[name].default
        }

    def custom_name(self, characteristic: str) -> str:
        return self.secondary_names.get(Secondary(characteristic), "") if characteristic in SECONDARIES else ""

    def name_of(self, characteristic: str) -> str:
        return self.custom_name(characteristic) or str(CHARACTERISTICS[characteristic])

    def threshold(self, difficulty: str, squad_size: int) -> int:
        level = Difficulty(difficulty)
        return self.thresholds.get(level, {}).get(squad_size, THRESHOLD_PER_CHARACTER[level] * squad_size)

    def power_of(self, family: str) -> Power:
        return self.family_powers.get(Family(family)) or stock.family_power(family)

    @property
    def gear(self) -> dict[str, Gear]:
        if self.armoury is None:
            return {gear.name: gear for gear in stock.starter_list()}
        # A starter item keeps its stored name where its translation is the name of one of the GM's own.
        own = {gear.name for gear in self.armoury if not stock.is_ours(gear)}
        shown = (gear if stock.translated(gear).name in own else stock.translated(gear) for gear in self.armoury)
        return {gear.name: gear for gear in shown}


SETTINGS = {
    "secondary_names": gettext_lazy("Names of the secondaries"),
    "min_score": gettext_lazy("Lowest score"),
    "max_score": gettext_lazy("Highest score"),
    "rounding": gettext_lazy("Means are rounded"),
    "ties_succeed": gettext_lazy("A total equal to the threshold"),
    "thresholds": gettext_lazy("Thresholds"),
    "family_powers": gettext_lazy("Family powers"),
    "armoury": gettext_lazy("Armoury"),
}
TIES = {False: gettext_lazy("fails"), True: gettext_lazy("succeeds")}
# With the labels of the values that need one.
_SINGLE_VALUES: dict[str, dict[Any, Any]] = {
    "min_score": {},
    "max_score": {None: gettext_lazy("no limit")},
    "rounding": dict(Rounding.choices),
    "ties_succeed": TIES,
}


def differences(old: HouseRules, new: HouseRules) -> list[list[Any]]:
    """Each setting that differs, as JSON for the log: its name and, if it is a single value, both values."""
    changed = [name for name in SETTINGS if getattr(old, name) != getattr(new, name)]
    before, after = old.model_dump(mode="json"), new.model_dump(mode="json")
    return [[name, before[name], after[name]] if name in _SINGLE_VALUES else [name] for name in changed]


def describe(setting: str, *values: Any) -> str:
    """One of the `differences`, in words."""
    labels = _SINGLE_VALUES.get(setting, {})
    change = " → ".join(str(labels.get(value, value)) for value in values)
    return f"{SETTINGS[setting]} ({change})" if change else str(SETTINGS[setting])
