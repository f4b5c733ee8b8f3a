"""Our own deck: what the published cards say is not public. After a change, measure it with `tetro_balance`."""

from dataclasses import replace

from django.utils.translation import gettext, gettext_noop

from tetro.cards import Bonus, Deck, Effect, Human, Place

# The drawings of templates/tetro/art/ follow this order.
DECK = Deck(
    gettext_noop("House deck"),
    places=(
        Place(gettext_noop("The Turnip Patch"), 1),
        Place(gettext_noop("The Fragrant Bog"), 2),
        Place(gettext_noop("The Toll Bridge"), 2),
        Place(gettext_noop("The Creaky Mill"), 2),
        Place(gettext_noop("The Wood of Splinters"), 3),
        Place(gettext_noop("The Leaning Chapel"), 3),
        Place(gettext_noop("The Soggy Boot Inn"), 3),
        Place(gettext_noop("The Sausage Fair"), 4),
        Place(gettext_noop("Castle Snooty"), 4),
        Place("Home-Sweet-Home", 5),
    ),
    humans=(
        Human(gettext_noop("The Village Idiot"), (2, 3, 4, 5, 6)),
        Human(gettext_noop("The Plump Monk"), (1, 2, 3, 4)),
        Human(gettext_noop("The Tone-Deaf Bard"), (3, 4, 5, 6)),
        Human(gettext_noop("The Greasy Cook"), (1, 2, 3)),
        Human(gettext_noop("The Grumpy Farmer"), (1, 2, 5, 6)),
        Human(gettext_noop("The Tax Collector"), (2, 4, 6)),
        Human(gettext_noop("The Sleepy Guard"), (4, 5, 6)),
        Human(gettext_noop("The Cross-Eyed Archer"), (1, 3, 5)),
        Human(gettext_noop("The Shrieking Princess"), (1, 2)),
        Human(gettext_noop("The Trainee Wizard"), (3, 4)),
        Human(gettext_noop("The Tinned Knight"), (5, 6)),
        Human(gettext_noop("The Furious Granny"), (1, 6)),
    ),
    bonuses=(
        Bonus(gettext_noop("Uprooted Oak"), Effect.ADD, amount=2),
        Bonus(gettext_noop("Morning Breath"), Effect.MORE_FACES, faces=(1, 2, 3)),
        Bonus(gettext_noop("Backhand Slap"), Effect.REROLL),
        Bonus(gettext_noop("Sit on It"), Effect.FLATTEN),
    ),
)


def translated(deck: Deck = DECK) -> Deck:
    """In the reader's language. Not for somebody's own deck, whose names stay as typed."""
    return Deck(
        gettext(deck.name),
        tuple(replace(card, name=gettext(card.name)) for card in deck.places),
        tuple(replace(card, name=gettext(card.name)) for card in deck.humans),
        tuple(replace(card, name=gettext(card.name)) for card in deck.bonuses),
    )
