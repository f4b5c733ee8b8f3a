"""What the demo's missions are about."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.words import Emblem

# Whatever only the GM may see bears it, and nothing else does.
MARK = "CONFIDENTIEL"


def marked(text: str) -> str:
    return f"{MARK} — {text}"


def marked_name(name: str) -> str:
    return f"{name} ({MARK})"


@dataclass(frozen=True)
class Story:
    title: str
    objective: str
    foe: str
    emblem: Emblem
    # What is attempted, and with which characteristic.
    scenes: list[tuple[str, str]]
    note: str
    causes: list[str]


def plots() -> list[Story]:
    return [
        Story(
            _("The Bishop's Cheese"),
            _("Bring back the holy cheese of Saint Gudule. Whole, if possible."),
            _("Verger"),
            Emblem.PRIEST,
            [
                (_("Climb the abbey wall"), "agility"),
                (_("Pass for very small pilgrims"), "patter"),
                (_("Follow the smell to the cellar"), "perception"),
                (_("Roll the cheese up the stairs"), "physique"),
                (_("Resist having a taste"), "esprit"),
            ],
            _("The cheese is heavier than the whole squad. Nobody had thought of that."),
            [_("Flattened by the cheese."), _("Fell in the holy water."), _("Hid inside the bell, at noon.")],
        ),
        Story(
            _("Notice of Eviction"),
            _("Have a dragon sign a receipt for a registered letter."),
            _("Kobold butler"),
            Emblem.MONSTER,
            [
                (_("Read the map the right way up"), "knowledge"),
                (_("Cross the rope bridge"), "endurance"),
                (_("Look like real bailiffs"), "intimidation"),
                (_("Tiptoe across the gold"), "agility"),
                (_("Explain the small print"), "social"),
            ],
            _("The dragon asks whether there is a manager it could eat."),
            [
                _("Lent the dragon a pen."),
                _("Tested the bridge for the others."),
                _("Said “bless you” from too close."),
            ],
        ),
        Story(
            _("The Paladin's Left Sock"),
            _("Steal a single sock from Sir Aldebert, so that he loses his faith."),
            _("Guard goose"),
            Emblem.BIRD,
            [
                (_("Dig under the laundry"), "strength"),
                (_("Win over the washerwoman"), "charisma"),
                (_("Tell left from right"), "esprit"),
                (_("Swap it for a convincing eel"), "cunning"),
                (_("Run, all in the same direction"), "physique"),
            ],
            _("The paladin sleeps in his armour. And in his socks."),
            [_("Put through the mangle."), _("Breathed in near the sock."), _("Underestimated a goose.")],
        ),
    ]


def epitaphs() -> list[str]:
    return [
        _("Nearly made it."),
        _("Still owes the canteen three Griffes."),
        _("It seemed a good idea."),
        _("Irreplaceable until Tuesday."),
        _("Never read the instructions."),
    ]


def interludes() -> list[tuple[str, str]]:
    return [
        (_("Agree on a plan"), "social"),
        (_("Remember the plan"), "knowledge"),
        (_("Spot the trap"), "perception"),
        (_("Hide behind one another"), "cunning"),
        (_("Force a door marked “pull”"), "strength"),
        (_("Ask a crow the way"), "charisma"),
        (_("March through the night"), "endurance"),
    ]


def secret_notes() -> list[str]:
    """On the campaign, a mission, a session and a character."""
    return [
        _("The squad was created to use up a budget before the end of the year."),
        _("The client has already been told that the squad died."),
        _("Let them find the back door just after they force the front one."),
        _("Reports to the Realms on the others, and is not paid for it."),
    ]
