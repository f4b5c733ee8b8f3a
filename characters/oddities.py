"""What makes a drawn character somebody: a quirk, a grudge and a worthless possession. All are our invention."""

import functools
from collections.abc import Collection
from random import Random

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

# A translation must suit any family and any gender, and hold in `ODDITY_LENGTH` letters.
TEXTS = {
    "quirk": (
        _("Salutes doors before opening them."),
        _("Licks things to find out whether they are magic."),
        _("Whispers very loudly."),
        _("Asks for a receipt for everything, blows included."),
        _("Counts the squad aloud, and never gets the same number twice."),
        _("Plays dead when asked a question."),
        _("Narrates their own exploits in the third person."),
        _("Gives every enemy a pet name, then gets attached."),
        _("Sneezes at every lie, other people's included."),
        _("Rehearses their last words, for the big day."),
        _("Takes a break on the hour, fight or no fight."),
        _("Hums suspenseful music while sneaking."),
        _("Says “all part of the plan” after each disaster."),
        _("Mixes up left, right and up."),
        _("Eats the evidence, even the helpful kind."),
        _("Raises a hand before screaming."),
        _("Is working on an evil laugh. So far it is a hiccup."),
        _("Quotes the Lord of Darkness, who never said that."),
        _("Pulls every lever, just to be thorough."),
        _("Quietly notes everybody's boot size."),
        _("Haggles over everything, sometimes upwards."),
        _("Is afraid of the dark, which is bad for the career."),
        _("Hides by closing both eyes."),
        _("Calls for a show of hands at the worst moment."),
        _("Knows a short cut. Always."),
        _("Tidies a room after looting it."),
        _("Corrects the grammar of death threats."),
        _("Applauds the other side's best blows."),
        _("Speaks fluent pigeon. The pigeons deny it."),
        _("Confesses everything, before anybody asks."),
        _("Writes a new will after every slight."),
        _("Sees an omen in every soup."),
        _("Falls asleep as soon as the plan is explained."),
        _("Signs every misdeed, and adds an address."),
        _("Does the sound effects for every punch."),
        _("Believes that a false moustache solves anything."),
    ),
    "grudge": (
        _("Geese. They know why."),
        _("Window 12, which closed with one person left in the queue."),
        _("Top shelves, and those who keep the biscuits there."),
        _("A paladin who stepped on them and did not even notice."),
        _("A cousin, promoted to doormat of the Lord of Darkness."),
        _("Bards: not one verse, not even a rhyme."),
        _("The canteen, ever since the custard affair."),
        _("Doors marked “Push” that have to be pulled."),
        _("The sun, which does it on purpose."),
        _("The fortune teller who laughed, then wanted paying up front."),
        _("A former squad, who all died without giving notice."),
        _("Stairs designed by giants."),
        _("Anybody who says “aw, how sweet”."),
        _("A vampire who had a taste, then spat it out."),
        _("Payroll, which has recorded their death three times."),
        _("Unicorns and their smug little faces."),
        _("Tuesdays."),
        _("The sphinx who would not take “more or less” for an answer."),
        _("The one in the mirror, who started it."),
        _("Somebody in the squad. Enquiries are under way."),
        _("The djinn who took a wish literally."),
        _("Chests with teeth."),
        _("Mother, who preferred the other forty."),
        _("Whoever invented the catapult, and the word “volunteer”."),
        _("Cats, for unfair competition."),
        _("The hero who won, and did not even bother to loot."),
        _("The witch who put their name in a recipe."),
        _("Form 27-B, and above all the back of it."),
        _("Prophecies, which are always about somebody else."),
        _("A cyclops who winked. Or blinked."),
        _("The colleague who took the lunch box and the credit."),
        _("Puddles that are deeper than they look."),
        _("The kraken, who still owes three Griffes."),
        _("Scarecrows, who are scarier without even trying."),
        _("The judges of the ugly-face contest. It was not an entry."),
        _("Has forgotten against whom, but will never forgive."),
    ),
    "keepsake": (
        _("The key to a door that burned down."),
        _("A pet rock, probably dead."),
        _("A left sock that once brushed against the Lord of Darkness."),
        _("Half a treasure map: the half with the sea."),
        _("A queue ticket, number 48,912."),
        _("A milk tooth. Somebody else's."),
        _("A jar of fog, gone flat."),
        _("A medal for fourth place, out of three."),
        _("A die with no spots."),
        _("The handle of a legendary sword, or of a frying pan."),
        _("A voucher for one resurrection, expired."),
        _("A compass that points to yesterday's lunch."),
        _("A two-leaf clover."),
        _("A love letter addressed to “The Occupier”."),
        _("A crust that has been in the family for six generations."),
        _("A candle with no wick, as good as new."),
        _("A stranger's autograph, misspelt."),
        _("A whistle that only slugs can hear."),
        _("Volume 2 of “How to Survive”, with the ending missing."),
        _("A glass eye, short-sighted."),
        _("An inch of rope."),
        _("A blocked hourglass."),
        _("A cloak of invisibility, mislaid."),
        _("A cork that still smells faintly of the party."),
        _("The instructions for an unknown object."),
        _("A flask labelled “Absolutely not”, empty."),
        _("A lucky horseshoe, received in the face."),
        _("A phoenix feather that clucks."),
        _("A henchman's diploma, for attendance."),
        _("The hangman's loyalty card: one stamp to go."),
        _("A comb with one tooth."),
        _("A seashell in which you can hear somebody sigh."),
        _("A doorknob, just in case."),
        _("A portrait of the Lord of Darkness, in macaroni."),
        _("The deeds to a puddle."),
        _("A giant's toothpick, used."),
    ),
}
KINDS = tuple(TEXTS)


def draw(kind: str, source: Random, taken: Collection[str] = ()) -> str:
    """In the reader's language. It is one of those `taken`, in any language, only when no other is left."""
    unused = [text for text in TEXTS[kind] if _wordings(text).isdisjoint(taken)]
    return gettext(source.choice(unused or TEXTS[kind]))


@functools.cache
def _wordings(text: str) -> frozenset[str]:
    found = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found.add(gettext(text))
    return frozenset(found)
