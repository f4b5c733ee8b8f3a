"""A line of personality for each family."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from campaigns.words import Family


class Temper(NamedTuple):
    line: str | Promise
    # Whether it is the game's own. The others are our invention.
    is_published: bool = False


TEMPERS: dict[str, Temper] = {
    Family.IMP: Temper(_("Dream of damning souls, and are only trusted with the coffee.")),
    Family.FAIRY: Temper(_("Driven from the Earth. Vain, spiteful, and they forgive nothing."), is_published=True),
    Family.GNOME: Temper(_("Mend everything, starting with what was not broken.")),
    Family.GOBLIN: Temper(_("Volunteer for everything, in case there is something to eat.")),
    Family.SPRITE: Temper(_("Hardy, diplomatic messengers, whose practical jokes explode."), is_published=True),
    Family.YOKAI: Temper(_("Haunt with perfect manners, and apologise when it works.")),
}
