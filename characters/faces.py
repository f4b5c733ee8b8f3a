"""Faces and emblems, composed from the drawings in `art/`.

A family's file has layers, from back to front, and each layer has parts. A face is a number, which picks one part of
each layer and its colours, so adding a part changes faces that people know. In the files, `<use>` takes in the parts
of a shared layer, a shape of class "pair" is drawn again in the mirror, and `$skin` and the like are those colours.
"""

import functools
import hashlib
import re
import zlib
from collections.abc import Collection, Sequence
from pathlib import Path
from random import Random
from string import Template
from typing import TypeVar
from xml.etree import ElementTree

from django.urls import reverse

from campaigns.words import Emblem, Family

T = TypeVar("T")

MAX_FACE = 999_999
# The emblem of an NPC who has none, and no family.
STRANGER = "stranger"
EMBLEMS = (*Emblem.values, STRANGER)

_ART = Path(__file__).with_name("art")
_MIRROR = "matrix(-1 0 0 1 100 0)"
# The layers that stay upright when the head tilts. They come first.
_UPRIGHT = ("behind", "wings", "body")
_TRIES = 12

# Each with its shade.
_SKINS = {
    Family.IMP: ("#e5533f #b5342c", "#f07a45 #c9532b", "#d9486a #a82d50", "#f28b7d #d15f58", "#c8433c #962a2c"),
    Family.FAIRY: ("#fbdcc8 #dba58c", "#f7cfdf #d897b4", "#c98f68 #9c6444", "#e3d5f5 #b09ad4", "#e9b98f #c08a5e"),
    Family.GNOME: ("#f6cfae #e3a583", "#e9b68c #cf8f64", "#c98f68 #a86c48", "#f7c4b4 #e2988a"),
    Family.GOBLIN: ("#8fc050 #679a38", "#6aab5c #468545", "#b5c653 #8a9e34", "#7fbf8a #549765", "#96a552 #6f7f38"),
    Family.SPRITE: ("#f8d99a #e0b064", "#f3c680 #d69d52", "#dca468 #b97c42", "#fae3b8 #e2ba7c"),
    Family.YOKAI: ("#a98be0 #7f5fc0", "#74a6e6 #4c7cc4", "#d58ad0 #ab5ca8", "#9fb0c9 #73859f"),
}
_HAIR = {
    Family.FAIRY: ("#f06fa8", "#8e63d0", "#f4cf55", "#45b5aa", "#e8683c", "#54406b", "#f3f0f7"),
    Family.GNOME: ("#fffaf0", "#cfcdd2", "#e07b35", "#8a5a3a", "#f0d07a"),
    Family.SPRITE: ("#e8682c", "#c9452a", "#8a5a3a"),
}
_DARK_HAIR = ("#4c4658", "#d9622e", "#f3f0f7")
_CLOTH = ("#d8433b", "#3f78c4", "#3f9a5c", "#8e55b8", "#ee9230", "#2a9fa6", "#d95c9a")
_COLOURS = {
    "cloth": (*_CLOTH, "#8a6244", "#66607a"),
    "hat": _CLOTH,
    "horn": ("#fbf0d4", "#5a4a5c", "#f2c13d"),
    "wing": ("#b9a2f2", "#7fd6e8", "#ffb3d1", "#ffd966", "#a5e08c"),
    "back": ("#f9e3a1", "#bfe0f2", "#f8c9c4", "#cfe9c2", "#dccdf2", "#fbd0a0", "#b5e5dc", "#d9cdb8"),
}


def of_name(name: str) -> int:
    """The face of a character for whom none was drawn."""
    return zlib.crc32(name.encode()) % MAX_FACE + 1


def draw(family: str, source: Random, unlike: Collection[int], beside: Collection[int]) -> int:
    """Tries a few faces. Keeps the one least like those of `unlike`, avoiding the backgrounds of those `beside` it."""
    others = [_features(family, face) for face in unlike]
    backs = [_features(family, face)["back colour"] for face in beside]

    def likeness(face: int) -> int:
        features = _features(family, face)
        nearest = max((len(features.items() & other.items()) for other in others), default=0)
        return nearest + 2 * backs.count(features["back colour"])

    return min((source.randint(1, MAX_FACE) for _try in range(_TRIES)), key=likeness)


def drawing_of(family: str, face: int, emblem: str = "") -> str:
    """Names the picture of a character who has no portrait, as in "goblin-7" or "guard"."""
    return emblem or (f"{family}-{face}" if family else STRANGER)


@functools.lru_cache(maxsize=4096)
def url(drawing: str) -> str:
    return reverse("face", args=[drawing])


@functools.lru_cache(maxsize=512)
def svg(drawing: str) -> str | None:
    if drawing in EMBLEMS:
        (part,) = _read("emblems").iterfind(f"g/g[@class='{drawing}']")
        return _framed(_markup(part))
    named = re.fullmatch(r"([a-z]+)-([0-9]{1,6})", drawing)
    return _face(named[1], int(named[2])) if named and named[1] in Family.values else None


def _face(family: str, face: int) -> str:
    features, layers = _features(family, face), _layers(family)
    body = "".join(features[layer] for layer in layers if layer in _UPRIGHT)
    head = "".join(features[layer] for layer in layers if layer not in _UPRIGHT)
    tilt, side = _pick(face, "tilt", (-6, -3, 0, 3, 6)), _pick(face, "side", ("scale(1)", _MIRROR))
    drawing = (
        '<path fill="$back" stroke="none" d="M0 0h100v100H0z"/>'
        f'<g transform="{side}">{body}<g transform="rotate({tilt} 50 70)">{head}</g></g>'
    )
    skin, shade = features["skins"].split()
    colours = {name: features[f"{name} colour"] for name in (*_COLOURS, "hair")}
    return _framed(Template(drawing).substitute(colours, skin=skin, shade=shade))


def _framed(drawing: str) -> str:
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><g fill="none" stroke="#2b1b1b" '
        f'stroke-width="2.4" stroke-linecap="round" stroke-linejoin="round">{drawing}</g></svg>'
    )


def _pick(face: int, what: str, options: Sequence[T]) -> T:
    # Not `Random`, whose choices may change with Python's version.
    return options[int.from_bytes(hashlib.sha256(f"{face} {what}".encode()).digest()[:4], "big") % len(options)]


def _features(family: str, face: int) -> dict[str, str]:
    colours = _COLOURS | {"hair": _HAIR.get(Family(family), _DARK_HAIR)}
    options = {f"{name} colour": values for name, values in colours.items()} | {"skins": _SKINS[Family(family)]}
    return {what: _pick(face, what, values) for what, values in (options | _layers(family)).items()}


@functools.cache
def _read(name: str) -> ElementTree.Element:
    return ElementTree.parse(_ART / f"{name}.svg").getroot()


@functools.cache
def _layers(name: str) -> dict[str, tuple[str, ...]]:
    def parts(child: ElementTree.Element) -> Sequence[str]:
        return _layers("shared")[child.attrib["href"].partition("#")[2]] if child.tag == "use" else [_markup(child)]

    return {layer.attrib["id"]: tuple(part for child in layer for part in parts(child)) for layer in _read(name)}


def _markup(part: ElementTree.Element) -> str:
    shapes = []
    for shape in part:
        drawn = " ".join([shape.tag, *(f'{name}="{value}"' for name, value in shape.items() if name != "class")])
        shapes.append(f"<{drawn}/>")
        if shape.get("class") == "pair":
            shapes.append(f'<{drawn} transform="{_MIRROR}"/>')
    return "".join(shapes)
