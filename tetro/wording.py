"""Cards and events, put into the reader's language."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tetro.cards import Bonus, Deck, Effect
from tetro.rules import Event, Recovery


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
    kind: str
    text: str
    faces: tuple[int, ...] = ()


def line(event: Event, deck: Deck) -> Line:
    kind, card, numbers = event.kind, event.card or 0, tuple(event.numbers)
    match kind:
        case "flattened":
            return Line(kind, _("Scrountch! Flat as a pancake: %s.") % deck.humans[card].name, numbers)
        case "missed":
            return Line(kind, _("Missed! %s dodges, and the die is lost.") % deck.humans[card].name, numbers)
        case "spared":
            return Line(kind, _("%s is still standing, but the die is kept.") % deck.humans[card].name, numbers)
        case "second_try":
            return Line(kind, _("%s dodges, but there is a second try.") % deck.humans[card].name, numbers)
        case "recovery":
            return Line(kind, _("Récup roll."), numbers)
        case "bonus":
            text = _("Bonus played: %s.") % deck.bonuses[card].name
        case "taken_back":
            text = _("Bonus taken back: %s.") % deck.bonuses[card].name
        case "arrived":
            text = _("Next stop: %s.") % deck.places[card].name
        case "beaten":
            text = _("No die left. The humans hit back: −%s Trollitude.") % numbers[0]
        case "gained":
            text = _("Trollitude: +%(healed)s. Dice: +%(dice)s.") % {"healed": numbers[0], "dice": numbers[1]}
        case _:
            text = {
                "scrountch": _("Six Scrountches! The track goes back to 0."),
                "won": _("Têtrô is home!"),
                "lost": _("Têtrô will not be home tonight."),
                "joined": _("Joins the walk."),
                "claimed": _("Now plays from another device."),
                "left": _("Leaves the walk."),
                "skipped": _("Turn skipped."),
            }[kind]
    return Line(kind, text)


@dataclass
class Chapter:
    """What happened at one place."""

    place: int
    name: str
    flattened: list[str] = field(default_factory=list)
    bonuses: list[str] = field(default_factory=list)
    misses: int = 0
    wounds: int = 0

    @property
    def text(self) -> str:
        parts = [_("Flattened: %s.") % ", ".join(self.flattened) if self.flattened else _("Nobody was flattened.")]
        if self.bonuses:
            parts.append(_("Secret weapon: %s.") % ", ".join(self.bonuses))
        if self.misses:
            parts.append(ngettext("%s swing hit thin air.", "%s swings hit thin air.", self.misses) % self.misses)
        parts.append(_("It cost %s Trollitude.") % self.wounds if self.wounds else _("Not a scratch."))
        return " ".join(parts)


def story(events: Iterable[Event], deck: Deck) -> list[Chapter]:
    chapters: list[Chapter] = []
    for event in events:
        card = event.card or 0
        match event.kind:
            case "arrived":
                chapters.append(Chapter(card, deck.places[card].name))
            case "flattened":
                chapters[-1].flattened.append(deck.humans[card].name)
            case "bonus":
                chapters[-1].bonuses.append(deck.bonuses[card].name)
            case "missed" | "spared" | "second_try":
                chapters[-1].misses += 1
            case "beaten":
                chapters[-1].wounds += event.numbers[0]
    return chapters
