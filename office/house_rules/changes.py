"""Each value that new settings would change, before and after, in words."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaigns.house import SETTINGS, HouseRules, describe, differences
from campaigns.powers import Gear, Power
from campaigns.words import SECONDARIES, Difficulty, Family
from sessions.engine.phrases import in_griffes, joined


def changed(old: HouseRules, new: HouseRules) -> list[str]:
    single_values = [describe(name, *values) for name, *values in differences(old, new) if values]
    return single_values + [
        f"{what} ({before} → {after})" for what, before, after in _values(old, new) if before != after
    ]


def items_lost(old: HouseRules, new: HouseRules) -> list[str]:
    return [name for name in old.gear if name not in new.gear]


def items_gained(old: HouseRules, new: HouseRules) -> list[str]:
    return items_lost(new, old)


def _values(old: HouseRules, new: HouseRules) -> Iterator[tuple[object, object, object]]:
    for key in SECONDARIES:
        yield SETTINGS["secondary_names"], old.name_of(key), new.name_of(key)
    for level in Difficulty:
        for size in sorted({*old.thresholds.get(level, {}), *new.thresholds.get(level, {})}):
            what = ngettext("%(level)s threshold for %(size)s player", "%(level)s threshold for %(size)s players", size)
            yield what % {"level": level.label, "size": size}, old.threshold(level, size), new.threshold(level, size)
    for family in Family:
        before, after = (f"{power.name} · {_power(power)}" for power in (old.power_of(family), new.power_of(family)))
        yield f"{_('Power')} · {family.label}", before, after
    listed = new.gear
    for name, gear in old.gear.items():
        if name in listed:
            yield f"{SETTINGS['armoury']} · {name}", _gear(gear), _gear(listed[name])


def _power(power: Power) -> str:
    uses = ngettext("%(count)s use", "%(count)s uses", power.uses) % {"count": power.uses} if power.uses else "∞"
    return joined(f"{power.summary}, {uses}.", power.text)


def _gear(gear: Gear) -> str:
    parts = [
        _("weight %(weight)s") % {"weight": gear.weight},
        in_griffes(gear.price),
        gear.power and _power(gear.power),
    ]
    return ", ".join(str(part) for part in parts if part)
