"""A character made with no account comes to a campaign, whose house rules may not be those it was made under."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from campaigns.access import Viewer
from campaigns.house import HouseRules
from campaigns.words import SECONDARIES, SECONDARIES_OF, Family
from characters import address, forms, rules
from characters.models import Character, Status


class Brought(NamedTuple):
    # Its errors are what must change.
    form: forms.PlayersBuilderForm
    # What this table changes by itself.
    differences: list[str]


def bring(viewer: Viewer, values: Mapping[str, Any]) -> Brought:
    house = viewer.campaign.house
    form: forms.PlayersBuilderForm
    if viewer.is_gm:
        form = forms.BuilderForm(house, forms.starting_values(house) | address.for_armoury(values, house))
        wording = _("“%s” is not in this table's armoury: it is under “Other gear”, with no power.")
        about_gear = [wording % name for name in address.sort_gear(values, house)[1]]
    else:
        wish = _wish(values)
        description = "\n\n".join(filter(None, [values.get("description"), wish]))
        form = forms.PlayersBuilderForm(house, {**forms.starting_values(house), **values, "description": description})
        noted = _("Starting gear is the GM's gift: yours is noted in the description, for them to see.")
        about_gear = [noted] if wish else []
    if "name" not in form.errors:
        newcomer = Character(campaign=viewer.campaign, seat=viewer.seat, name=form.cleaned_data["name"])
        for fault in newcomer.name_faults(None):
            form.add_error("name", fault)
    if viewer.seat and viewer.seat.characters.filter(status=Status.RESERVE).exists():
        form.add_error(None, _("Your next character is already waiting in the reserve."))
    return Brought(form, [*_differences(form.build, values.get("family", "")), *about_gear])


def _wish(values: Mapping[str, Any]) -> str:
    wanted = [*values.get("gear", ()), *filter(None, map(str.strip, values.get("other_gear", "").splitlines()))]
    if values.get("griffes", "0") != "0":
        wanted.append(f"{_('Griffes')} × {values['griffes']}")
    return _("Gear asked of the GM: %s.") % ", ".join(wanted) if wanted else ""


def _differences(here: rules.Build, family: str) -> Iterator[str]:
    house, usual = here.house, HouseRules()
    for key in SECONDARIES:
        if house.name_of(key) != usual.name_of(key):
            yield _("%(usual)s is called %(here)s.") % {"usual": usual.name_of(key), "here": house.name_of(key)}
    before, after = _figures(rules.Build(here.secondaries, usual)), _figures(here)
    for name, figure in after.items():
        if figure != before[name]:
            wording = _("%(name)s is %(here)s instead of %(usual)s: means are rounded another way.")
            yield wording % {"name": name, "here": figure, "usual": before[name]}
    if family in Family.values and (power := house.power_of(family)) != usual.power_of(family):
        yield _("The family's power is “%(name)s”: %(summary)s.") % {"name": power.name, "summary": power.summary}


def _figures(build: rules.Build) -> dict[str, int]:
    primaries = {build.house.name_of(key): build.score(key) for key in SECONDARIES_OF}
    return primaries | {_("Physical health"): build.max_physical_health, _("Social health"): build.max_social_health}
