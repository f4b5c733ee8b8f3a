"""Names that fit each family."""

import re
from collections.abc import Collection
from random import Random

from django.utils.translation import gettext_lazy as _

from campaigns.words import Family

# First names, then bynames.
_PARTS = {
    Family.IMP: (
        _("Beelzebubble, Asmodunce, Mephistoff, Luciflop, Azazoo, Beliail, Mammonk, Astarot, Baalderdash, Lilitch"),
        _("Sootheart, Limphorn, Lukewarm, Singetail, Sulphurwhiff, Lastember, Bentfork, No-Bonus"),
    ),
    Family.FAIRY: (
        _("Nettle, Hemlock, Drowsy, Melusnide, Burdock, Briarpatch, Thistle, Morgrumble, Dandelie, Bramble"),
        _("Crumplewing, Greyglitter, Stalewish, Sourdew, Limpwand, Moonsulk, Lowflier, No-Filter"),
    ),
    Family.GNOME: (
        _("Bolt, Gudgeon, Cotter, Fumbrick, Grommet, Spigot, Patch, Wingnut, Oilcan, Sprocket"),
        _("Threefingers, Scorchbeard, Nearlydone, Sparescrew, No-Manual, Lowcap, Shortfuse, No-Warranty"),
    ),
    Family.GOBLIN: (
        _("Lump, Grubb, Snotrak, Gobbet, Zgwig, Giblet, Snaggle, Gnashette, Yuck, Crouton"),
        _("Nailchewer, Onetooth, Potlicker, Stinkfoot, Anklebiter, Boiledear, Dregs, Nearmiss"),
    ),
    Family.SPRITE: (
        _("Farthing, Piggybank, Fib, Trinket, Jingle, Scamp, Codswallop, Filch, Trifle, Kazoo"),
        _("Holeypocket, Neverseen, Socksnatcher, Thumbnose, Wiltclover, Tripfoot, Halfpint, Badpenny"),
    ),
    Family.YOKAI: (
        _("Kappoo, Tanuko, Mochimo, Karakassa, Onigri, Nekoto, Tofuko, Kodamoo, Yukiki, Bakemoo"),
        _("Deadlantern, Leakybrolly, Coldtea, Leftsandal, Warmmist, Crackedbowl, Tail-and-a-Half, Stickyrice"),
    ),
}


def random_name(family: str, source: Random, taken: Collection[str] = ()) -> str:
    """Prefers a first name that nobody in `taken` has, since the table will use that alone."""
    firsts, bynames = (parts.split(", ") for parts in _PARTS[Family(family)])
    used = {name.split()[0] for name in taken}
    unused = [first for first in firsts if first not in used] or firsts
    stem = name = f"{source.choice(unused)} {source.choice(bynames)}"
    folded, number = {name.casefold() for name in taken}, 1
    while name.casefold() in folded:
        number += 1
        name = f"{stem} {number}"
    return name


def without_number(name: str) -> str:
    return re.sub(r" \d+$", "", name)
