import re
import unicodedata

from django.utils.text import slugify

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
# Unicode does not count these strokes as accents, so `fold` keeps them.
_STROKED = str.maketrans("łøđðı", "loddi")


def fold(text: str) -> str:
    """For comparing and searching: no case, no accents, single spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LIGATURES))
    return " ".join("".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf")).split())


def slug(text: str) -> str:
    """For a file name or an address. It is empty if the text has no Latin letter or digit."""
    return slugify(re.sub(r"['/–—]", " ", fold(text).translate(_STROKED)))


def whole_number(text: str) -> int:
    """From an address. Anything else is 0."""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
