"""Our own stand-ins for what only the game's manual holds, worded in the reader's language."""

import functools

from django.conf import settings
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from campaigns.powers import Effect, Gear, Power, Reach
from campaigns.words import Family


def family_power(family: str) -> Power:
    return _family_power(family, get_language())


@functools.cache
def _family_power(family: str, _language: str) -> Power:
    name, effect, amount, reach, text = {
        Family.IMP: (
            _("Evil Eye"),
            Effect.SUBTRACT,
            3,
            Reach.OTHER,
            _("Even the obstacle starts to doubt itself."),
        ),
        Family.FAIRY: (
            _("Stale Fairy Dust"),
            Effect.REROLL,
            2,
            Reach.SIDE,
            _("Fate sneezes and starts again."),
        ),
        Family.GNOME: (_("Percussive Repair"), Effect.NUDGE, 2, Reach.SIDE, _("Hit it where it rattles.")),
        Family.GOBLIN: (
            _("Fit of Spite"),
            Effect.ADD,
            3,
            Reach.SIDE,
            _("Bites first, reads the orders later."),
        ),
        Family.SPRITE: (
            _("Sleight of Hand"),
            Effect.SET,
            6,
            Reach.OWN,
            _("That die was always a 6. Honest."),
        ),
        Family.YOKAI: (
            _("Borrowed Shape"),
            Effect.WORDS,
            1,
            Reach.OWN,
            _("Passes for a household object for one scene."),
        ),
    }[Family(family)]
    return Power(name, effect, amount, reach, uses=1, text=text)


def _magic(
    name: str,
    weight: int,
    price: int,
    effect: Effect,
    amount: int = 1,
    reach: Reach = Reach.OWN,
    uses: int | None = 3,
    text: str = "",
) -> Gear:
    return Gear(name, weight, price, Power(name, effect, amount, reach, uses, text))


def starter_list() -> tuple[Gear, ...]:
    return _starter_list(get_language())


@functools.cache
def _starter_list(_language: str) -> tuple[Gear, ...]:
    return (
        Gear(_("Bent fork"), 1, 1),
        Gear(_("Rope, slightly too short"), 1, 2),
        Gear(_("Saucepan helmet"), 1, 3),
        Gear(_("Barrel-lid shield"), 2, 4),
        Gear(_("Second-hand candle"), 0, 1),
        Gear(_("Cheese of mass destruction"), 1, 3),
        Gear(_("Map of somewhere else"), 0, 1),
        Gear(_("Three-rung ladder"), 3, 4),
        Gear(_("Form 27-B, in triplicate"), 0, 2),
        _magic(_("Ladle of Wrath"), 1, 10, Effect.ADD, 2),
        _magic(_("Overambitious club"), 3, 18, Effect.ADD, 5),
        _magic(_("Flaming toothpick"), 0, 14, Effect.ADD, 1),
        _magic(_("Socks of Dread"), 1, 12, Effect.SUBTRACT, 2),
        _magic(_("Breastplate of Pity"), 2, 16, Effect.SUBTRACT, 4),
        _magic(_("Slippers of the Second Chance"), 1, 12, Effect.REROLL, 2),
        _magic(_("Sergeant's whip"), 2, 20, Effect.REROLL, 3, Reach.SIDE),
        _magic(_("Banana-skin sling"), 1, 14, Effect.REROLL, 2, Reach.OTHER),
        _magic(_("Cheat's mittens"), 1, 10, Effect.NUDGE, 1, Reach.SIDE),
        _magic(_("Cap of Mediocrity"), 1, 11, Effect.SET, 3, Reach.SIDE),
        _magic(_("Jinxed catapult"), 2, 22, Effect.SET, 1, Reach.OTHER),
        _magic(_("Cloak of near invisibility"), 1, 15, Effect.WORDS, text=_("Hides everything but the feet.")),
        _magic(_("Talking hat"), 1, 6, Effect.WORDS, uses=None, text=_("Gives advice. It is never good.")),
    )


def is_ours(gear: Gear) -> bool:
    return gear in _places()


def translated(gear: Gear) -> Gear:
    """A starter item is stored in the language of the GM who changed the armoury, and shown in the reader's."""
    place = _places().get(gear)
    return gear if place is None else starter_list()[place]


def translated_name(name: str) -> str:
    """The same, for an item of which only the name is known."""
    return next((translated(gear).name for gear in _places() if gear.name == name), name)


@functools.cache
def _places() -> dict[Gear, int]:
    """Where each starter item, in any language, is in the list."""
    found: dict[Gear, int] = {}
    for language, _name in settings.LANGUAGES:
        with override(language):
            found |= {gear: place for place, gear in enumerate(starter_list())}
    return found
