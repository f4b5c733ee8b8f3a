"""What makes a deck playable and printable, whether it was typed or came from a file."""

import unicodedata
from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.files import MAX_FAULTS
from core.forms import too_long
from tetro.cards import BONUS_COUNT, FACES, HUMAN_COUNT, PLACE_COUNT, Bonus, Deck, Effect, Human, Place

NAME_LENGTH, TEXT_LENGTH, MAX_AMOUNT = 40, 160, 5


def check(deck: Deck) -> None:
    """Raises a line for each fault, which names its card."""
    faults = [f"{_('Deck')} — {fault}" for fault in (*_name_faults(deck.name), *_count_faults(deck))]
    for label, card in _labelled_cards(deck):
        faults += [f"{label} — {fault}" for fault in (*_name_faults(card.name), *_card_faults(card))]
    if faults:
        raise ValidationError(faults[:MAX_FAULTS])


def _labelled_cards(deck: Deck) -> Iterator[tuple[str, Place | Human | Bonus]]:
    *places, home = deck.places
    yield from ((_("Place %s") % at, place) for at, place in enumerate(places, 1))
    yield "Home-Sweet-Home", home
    yield from ((_("Human %s") % at, human) for at, human in enumerate(deck.humans, 1))
    yield from ((_("Bonus %s") % at, bonus) for at, bonus in enumerate(deck.bonuses, 1))


def _count_faults(deck: Deck) -> Iterator[str]:
    for message, needed, found in (
        (_("It needs %(needed)s places besides Home-Sweet-Home, not %(found)s."), PLACE_COUNT - 1, deck.places[:-1]),
        (_("It needs %(needed)s humans, not %(found)s."), HUMAN_COUNT, deck.humans),
        (_("It needs %(needed)s bonuses, not %(found)s."), BONUS_COUNT, deck.bonuses),
    ):
        if len(found) != needed:
            yield message % {"needed": needed, "found": len(found)}


def _name_faults(name: str) -> Iterator[str]:
    if len(name) > NAME_LENGTH:
        yield f"{_('Name')} — {too_long(name, NAME_LENGTH)}"
    elif not name:
        yield _("Its name needs 1 to %s characters.") % NAME_LENGTH
    yield from _letter_faults(name)


def _letter_faults(text: str) -> Iterator[str]:
    if any(unicodedata.category(letter) == "Cc" for letter in text):
        yield _("This holds a character that cannot be printed.")


def _card_faults(card: Place | Human | Bonus) -> Iterator[str]:
    if isinstance(card, Place):
        if not 0 <= card.humans <= HUMAN_COUNT:
            yield _("A place has 0 to %s humans.") % HUMAN_COUNT
        return
    if not set(card.faces) <= set(FACES):
        yield _("A die's faces go from 1 to 6.")
    if isinstance(card, Bonus):
        yield from _bonus_faults(card)
    elif not card.faces:
        yield _("With no face, this human could never be flattened.")


def _bonus_faults(bonus: Bonus) -> Iterator[str]:
    if bonus.effect is Effect.MORE_FACES and not bonus.faces:
        yield _("Its effect needs at least one extra face.")
    if bonus.effect is Effect.ADD and not 1 <= bonus.amount <= MAX_AMOUNT:
        yield _("Its effect needs an amount to add, from 1 to %s.") % MAX_AMOUNT
    if bonus.effect is Effect.WORDS and not bonus.text:
        yield _("Its effect needs a text.")
    if (bonus.faces and bonus.effect is not Effect.MORE_FACES) or (bonus.amount and bonus.effect is not Effect.ADD):
        yield _("It has faces or an amount that its effect does not use.")
    if len(bonus.text) > TEXT_LENGTH:
        yield f"{_('Text on the card')} — {too_long(bonus.text, TEXT_LENGTH)}"
    yield from _letter_faults(bonus.text)
