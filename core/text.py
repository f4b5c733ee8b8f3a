import unicodedata

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})


def fold(text: str) -> str:
    """For comparing and searching: no case, no accents, single spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_LIGATURES))
    return " ".join("".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf")).split())


def whole_number(text: str) -> int:
    """From an address. Anything else is 0."""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
