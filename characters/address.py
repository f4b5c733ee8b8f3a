"""A character that is stored nowhere: its address carries it, under the builder's field names."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs, urlencode

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from campaigns import stock
from campaigns.house import HouseRules
from campaigns.words import SECONDARIES
from characters import faces, oddities

# Django redirects to nothing much longer. The longest description, in French, takes about half of it.
MAX_LENGTH = 16_000
# The long texts come last, so that an address which is cut short loses the least.
FIELDS = (
    *("name", "family", "face", *SECONDARIES, "player"),
    *("griffes", "gear", "other_gear", *oddities.KINDS, "description"),
)


class TooLong(ValidationError):
    def __init__(self, length: int) -> None:
        wording = _("This character's address has %(length)s characters, for a limit of %(limit)s: shorten its texts.")
        super().__init__(wording % {"length": length, "limit": MAX_LENGTH})


def write(values: Mapping[str, Any]) -> str:
    """The query string. `build.js` writes the same one."""
    query = urlencode({name: values[name] for name in FIELDS if values.get(name) not in (None, "")}, doseq=True)
    if len(query) > MAX_LENGTH:
        raise TooLong(len(query))
    return query


def read(query: str) -> dict[str, Any]:
    """The character as typed, for a form to judge. Anything else, such as a chat's tracker, is ignored."""
    if len(query) > MAX_LENGTH:
        raise TooLong(len(query))
    try:
        found = parse_qs(query, errors="strict")
    except UnicodeDecodeError:
        raise ValidationError(_("This address is damaged: it was cut short, or changed on its way.")) from None
    values: dict[str, Any] = {
        name: found[name] if name == "gear" else found[name][-1] for name in FIELDS if name in found
    }
    if "name" in values:
        values.setdefault("face", faces.of_name(values["name"]))
    return values


def read_pasted(text: str) -> dict[str, Any]:
    """From any server, which is never asked for anything: the character is all in the text."""
    query = text.split("?", 1)[-1].partition("#")[0].strip(' \t\r\n<>"«»“”')
    values = read("".join(query.splitlines()).replace("&amp;", "&"))
    if not holds_a_character(values):
        raise ValidationError(
            _("There is no character in this address. Copy all of it: it has “/build/?”, then the character.")
        )
    return values


def holds_a_character(values: Mapping[str, Any]) -> bool:
    """A link may name the player of a character who is yet to be made."""
    return bool(values.keys() - {"player"})


def sort_gear(values: Mapping[str, Any], house: HouseRules) -> tuple[list[str], list[str]]:
    """The items that this armoury has, under their names in the reader's language, and those that it lacks."""
    armoury = house.gear
    names = dict.fromkeys(name if name in armoury else stock.translated_name(name) for name in values.get("gear", ()))
    return [name for name in names if name in armoury], [name for name in names if name not in armoury]


def for_armoury(values: Mapping[str, Any], house: HouseRules) -> dict[str, Any]:
    """An item that the armoury lacks is kept as typed gear."""
    listed, lacking = sort_gear(values, house)
    typed = "\n".join(filter(None, [values.get("other_gear"), *lacking]))
    return {**values, "gear": listed, "other_gear": typed}
