"""A finished game, retold place by place."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tetro.cards import Deck
from tetro.rules import Event, EventKind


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


def chapters(events: Iterable[Event], deck: Deck) -> list[Chapter]:
    told: list[Chapter] = []
    for event in events:
        card = event.card or 0
        match event.kind:
            case EventKind.ARRIVED:
                told.append(Chapter(card, deck.places[card].name))
            case EventKind.FLATTENED:
                told[-1].flattened.append(deck.humans[card].name)
            case EventKind.BONUS_PLAYED:
                told[-1].bonuses.append(deck.bonuses[card].name)
            case EventKind.MISSED | EventKind.SPARED | EventKind.SECOND_TRY:
                told[-1].misses += 1
            case EventKind.BEATEN:
                told[-1].wounds += event.numbers[0]
    return told
