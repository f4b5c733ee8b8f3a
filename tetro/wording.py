"""Cards and events, put into the reader's language."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from tetro.cards import Bonus, Deck, Effect
from tetro.rules import Event, EventKind, Recovery


def variant(recovery: str, gentle: bool) -> str:
    """The variants keep their published names in every language."""
    names = {Recovery.NONE: [], Recovery.EASY: ["Récup facile"], Recovery.HARD: ["Récup difficile"]}
    return " + ".join(names[Recovery(recovery)] + ["Gentille"] * gentle) or _("Base game")


def effect_names() -> dict[str, str]:
    return {
        Effect.MORE_FACES: _("More faces hit"),
        Effect.ADD: _("Add to the die"),
        Effect.REROLL: _("Reroll a miss"),
        Effect.KEEP_DIE: _("Keep the die on a miss"),
        Effect.FLATTEN: _("Flatten without rolling"),
        Effect.WORDS: _("Words alone"),
    }


def effect(bonus: Bonus) -> str:
    if bonus.effect is Effect.WORDS:
        return bonus.text
    if bonus.effect is Effect.MORE_FACES:
        rule = _("Also hits on %s") % ", ".join(map(str, bonus.faces))
    elif bonus.effect is Effect.ADD:
        rule = _("+%s to the die, up to 6") % bonus.amount
    else:
        rule = effect_names()[bonus.effect]
    return f"{rule}. {bonus.text}" if bonus.text else rule


def player(name: str, number: int) -> str:
    return name or _("Player %s") % number


@dataclass(frozen=True)
class Line:
    kind: EventKind
    text: str
    faces: tuple[int, ...] = ()


def line(event: Event, deck: Deck) -> Line:
    kind, card, numbers = event.kind, event.card or 0, event.numbers
    match kind:
        case EventKind.FLATTENED:
            return Line(kind, _("Scrountch! Flat as a pancake: %s.") % deck.humans[card].name, numbers)
        case EventKind.MISSED:
            return Line(kind, _("Missed! %s dodges, and the die is lost.") % deck.humans[card].name, numbers)
        case EventKind.SPARED:
            return Line(kind, _("%s is still standing, but the die is kept.") % deck.humans[card].name, numbers)
        case EventKind.SECOND_TRY:
            return Line(kind, _("%s dodges, but there is a second try.") % deck.humans[card].name, numbers)
        case EventKind.RECOVERY:
            return Line(kind, _("Récup roll."), numbers)
        case EventKind.BONUS_PLAYED:
            text = _("Bonus played: %s.") % deck.bonuses[card].name
        case EventKind.TAKEN_BACK:
            text = _("Bonus taken back: %s.") % deck.bonuses[card].name
        case EventKind.ARRIVED:
            text = _("Têtrô arrives: %s.") % deck.places[card].name
        case EventKind.BEATEN:
            text = _("No die left. The humans hit back: −%s Trollitude.") % numbers[0]
        case EventKind.GAINED:
            text = _("Trollitude: +%(healed)s. Dice: +%(dice)s.") % {"healed": numbers[0], "dice": numbers[1]}
        case _:
            text = {
                EventKind.SCROUNTCH: _("Six Scrountches! The track goes back to 0."),
                EventKind.WON: _("Têtrô is home!"),
                EventKind.LOST: _("Têtrô will not be home tonight."),
                EventKind.JOINED: _("Joins the walk."),
                EventKind.CLAIMED: _("Now plays from another device."),
                EventKind.LEFT: _("Leaves the walk."),
                EventKind.SKIPPED: _("Turn skipped."),
            }[kind]
    return Line(kind, text)
