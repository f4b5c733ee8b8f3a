"""A mission on paper: the GM's pages, then the players' handouts."""

import base64
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.translation import gettext as _
from PIL import Image

from campaigns.house import HouseRules
from campaigns.models import Campaign
from campaigns.words import Difficulty
from characters import npc_cards
from characters.models import Character, Item
from core import pdf, pictures
from core.models import token_of
from sessions.models import Mission
from story import marks, mentions
from story.links import Links, Thing
from story.models import Dossier, Picture, Scene
from story.moves.naming import kind_of
from story.squads import USUAL_SQUADS, squad_size_of

# In bytes, for all the pictures of one document. The printer holds several copies of them.
PICTURES_SIZE = 16_000_000
SMALLEST_SIDE = 600
# In characters, for all the scenes. Page numbers after names double the time that printing takes, so a long
# scenario goes without. Past the second figure it is refused, since printing would time out.
LONG_SCENARIO, LONGEST_SCENARIO = 50_000, 400_000

T = TypeVar("T")


@dataclass(frozen=True)
class Roll:
    label: str
    characteristic: str
    difficulty: str
    # One for each size of squad, unless the scene gives a figure.
    thresholds: list[int]


@dataclass(frozen=True)
class Mention:
    """A name in a scene. One that is nothing yet has no kind and no anchor."""

    words: str
    kind: str = ""
    anchor: str = ""


class Booklet:
    """It holds what the scenes name, and all the mission's encounters and clocks."""

    def __init__(self, campaign: Campaign, mission: Mission) -> None:
        self.campaign, self.mission = campaign, mission
        self._scenes = list(mission.scenes.all())
        self._length = sum(len(scene.text) for scene in self._scenes)
        self.is_long = self._length > LONG_SCENARIO
        self._links = Links.read(campaign, mission)
        named = self._links.things_in(*self._scenes)
        size = squad_size_of(campaign, mission)
        self.squad_sizes = (size,) if size else USUAL_SQUADS
        self.clocks, self.loot = list(mission.clocks.all()), _only(Item, named)
        self.dossiers = _only(Dossier, named)
        plans = list(mission.plans.all())
        wanted = [*(npc.pk for npc in _only(Character, named)), *(pk for plan in plans for pk, _number in plan.cast)]
        on_file = campaign.characters.filter(is_npc=True).select_related("portrait").prefetch_related("items")
        npcs = on_file.in_bulk(wanted)
        self.npcs = [npcs[pk] for pk in dict.fromkeys(wanted) if pk in npcs]
        self.encounters = [(plan, [(npcs.get(pk), number) for pk, number in plan.cast]) for plan in plans]
        mentions.bring_up_to_date(campaign, [mission, *self.dossiers, *self.npcs])

    def scenes(self) -> list[tuple[Scene, list[tuple[str, Any]]]]:
        """Each with its pieces, under the name by which the template draws them."""
        if self._length > LONGEST_SCENARIO:
            too_long = _("This scenario is too long to print: %(length)s characters, for a limit of %(most)s.")
            raise ValidationError(too_long % {"length": self._length, "most": LONGEST_SCENARIO})
        house = self.campaign.house
        return [(one, [self._piece(one, piece) for piece in marks.read(one.text, house)]) for one in self._scenes]

    def handouts(self) -> list[tuple[Dossier, Callable[[], str] | None]]:
        """Each with what gives its picture's address, if it has one."""
        share = PICTURES_SIZE // max(1, sum(bool(dossier.picture_id) for dossier in self.dossiers))
        digests = dict(self.campaign.pictures.values_list("pk", "digest"))

        def source(picture: int) -> Callable[[], str]:
            address = reverse("play:picture", args=[self.campaign.slug, digests[picture]])
            return partial(pdf.picture, address, cache(partial(data_url, picture, share)))

        return [
            (dossier, source(dossier.picture_id) if dossier.picture_id else None)
            for dossier in self.dossiers
            if dossier.picture_id or dossier.text
        ]

    def _piece(self, scene: Scene, piece: marks.Piece) -> tuple[str, Any]:
        match piece:
            case marks.PreparedRoll():
                return "roll", _roll(piece, self.campaign.house, self.squad_sizes)
            case marks.Name():
                if thing := self._links.find(scene, piece.name):
                    return "name", Mention(piece.label or thing.name, kind_of(thing), token_of(thing))
                return "name", Mention(piece.label or piece.name)
            case marks.Passage():
                return "passage", piece
        return "html", piece


def document(campaign: Campaign, mission: Mission, paper: str) -> pdf.Document:
    booklet = Booklet(campaign, mission)
    context = {
        "campaign": campaign,
        "paper": paper,
        "booklet": booklet,
        "npc_cards": npc_cards.cards(booklet.npcs),
    }
    return pdf.Document("story/booklet.html", context, "css/booklet.css")


def _only(kind: type[T], things: Iterable[Thing]) -> list[T]:
    return [thing for thing in things if isinstance(thing, kind)]


def _roll(roll: marks.PreparedRoll, house: HouseRules, sizes: tuple[int, ...]) -> Roll:
    thresholds = [roll.against(house, size) for size in (sizes if roll.difficulty else sizes[:1])]
    difficulty = str(Difficulty(roll.difficulty).label) if roll.difficulty else ""
    return Roll(roll.label, house.name_of(roll.characteristic), difficulty, thresholds)


def data_url(picture: int, most: int) -> str:
    """Read one at a time, and made smaller if it takes more than `most` bytes."""
    jpeg = bytes(Picture.objects.values_list("jpeg", flat=True).get(pk=picture))
    if len(jpeg) > most:
        with Image.open(io.BytesIO(jpeg)) as image:
            side = max(SMALLEST_SIDE, int(max(image.size) * (most / len(jpeg)) ** 0.5))
            image.thumbnail((side, side), Image.Resampling.BILINEAR, reducing_gap=1)
            jpeg = pictures.as_jpeg(image)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
