"""A few opponents of our own, to start a campaign's bestiary."""

from typing import Any

from django.utils.translation import gettext as _

from campaigns.powers import Effect, Power, Reach
from campaigns.words import SECONDARIES, Emblem
from characters.models.power import power_columns


def _creature(name: str, emblem: Emblem, scores: str, description: str, power: Power | None = None) -> dict[str, Any]:
    sheet = {
        "name": name,
        "emblem": emblem.value,
        "description": description,
        "power_name": power.name if power else "",
    }
    return sheet | dict(zip(SECONDARIES, map(int, scores.replace(" ", "")), strict=True)) | power_columns(power)


def starter_bestiary() -> list[dict[str, Any]]:
    return [
        _creature(_("Cellar rat"), Emblem.RAT, "131 121 111", _("The squad's equal, and better fed.")),
        _creature(_("Angry peasant"), Emblem.PEASANT, "323 121 113", _("Comes with a pitchfork and cousins.")),
        _creature(_("Town guard"), Emblem.GUARD, "423 221 213", _("Three days from retirement.")),
        _creature(
            _("Farmyard goose"),
            Emblem.BIRD,
            "243 132 115",
            _("Fears nothing."),
            Power(_("Hiss"), Effect.SUBTRACT, 2, uses=2),
        ),
        _creature(
            _("Apprentice wizard"),
            Emblem.MAGE,
            "121 532 221",
            _("Knows one spell, nearly."),
            Power(_("Fizzle"), Effect.REROLL, 2, Reach.OTHER),
        ),
        _creature(
            _("Paladin"),
            Emblem.KNIGHT,
            "747 331 516",
            _("Do not make eye contact."),
            Power(_("Smite"), Effect.ADD, 6, uses=1),
        ),
    ]
