"""A scene's marks, as the editor draws them beside its text."""

import difflib
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from characters.models import Character, Item
from core.models import token_of
from core.text import fold
from sessions.models import Plan
from story import marks
from story.links import Links, Thing
from story.models import Dossier, Scene
from story.moves.naming import kind_of

# Each is compared with every name in the campaign.
MAX_GUESSES = 10


@dataclass(frozen=True)
class Drawn:
    # "html", "roll", "passage", "name" or "unknown".
    shape: str
    words: str = ""
    detail: str = ""
    # Where a thing is completed: on a page of its own, or in a drawer of this one.
    url: str = ""
    drawer: str = ""


def pieces(scene: Scene, links: Links, squad_size: int) -> list[Drawn]:
    def drawn(piece: marks.Piece) -> Drawn:
        match piece:
            case marks.PreparedRoll():
                asked = piece.asked(links.house)
                words = f"{piece.label} · {asked}" if piece.label else asked
                return Drawn("roll", words, str(piece.against(links.house, squad_size)))
            case marks.Name():
                thing = links.find(scene, piece.name)
                return _link(thing, piece.label) if thing else Drawn("unknown", piece.label or piece.name)
            case marks.Passage():
                return Drawn("passage")
        return Drawn("html", piece)

    return [drawn(piece) for piece in marks.read(scene.text, links.house)]


def names(links: Links) -> list[tuple[str, str]]:
    """What a link can be completed to, each with its kind."""
    usable = [one for one in links.things.values() if marks.can_be_a_name(one.name, links.house)]
    first = {fold(one.name): (one.name, kind_of(one)) for one in reversed(usable)}
    return [first[name] for name in sorted(first)]


def unknown(scene: Scene, links: Links) -> list[tuple[str, str]]:
    """The names that are nothing yet, each with the one that it may be a typo for."""
    known = {fold(name): name for name, _kind in names(links)}

    def nearest(name: str) -> str:
        return next((known[one] for one in difflib.get_close_matches(fold(name), known, n=1, cutoff=0.85)), "")

    return [(name, nearest(name) if at < MAX_GUESSES else "") for at, name in enumerate(links.unknown_in(scene))]


def _link(thing: Thing, label: str) -> Drawn:
    words, kind = label or thing.name, kind_of(thing)
    match thing:
        case Character():
            kind = _("NPC, out of the fight for good") if thing.is_dead else kind
            return Drawn("name", words, kind, url=thing.get_absolute_url())
        case Dossier():
            return Drawn("name", words, kind, url=reverse("play:dossier", args=[thing.campaign.slug, thing.pk]))
        case Item(is_hidden=False):
            return Drawn("name", words, _("Loot, already found"), url=reverse("play:loot", args=[thing.campaign.slug]))
        case Plan(cast=[]):
            kind = _("Encounter, with no NPC yet")
    return Drawn("name", words, kind, drawer=f"edit-{token_of(thing)}")
