"""Reading the tables. Their figures are the same in every language, so one draw gives one mission in all of them."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import get_language, pgettext_lazy

FOLDER = Path(__file__).parent.parent / "tables"
FALLBACK = "en"


class Table(TextChoices):
    PATRON = "patron", pgettext_lazy("a drawn card", "Patron")
    OBJECTIVE = "objective", pgettext_lazy("a drawn card", "Objective")
    PLACE = "place", pgettext_lazy("a drawn card", "Place")
    OBSTACLE = "obstacle", pgettext_lazy("a drawn card", "Obstacle")
    OPPONENT = "opponent", pgettext_lazy("a drawn card", "Opponent")
    COMPLICATION = "complication", pgettext_lazy("a drawn card", "Complication")
    REWARD = "reward", pgettext_lazy("a drawn card", "Reward")


@dataclass(frozen=True)
class Words:
    """One language's folder."""

    language: str
    # By table, then by entry, then by field.
    entries: dict[str, dict[str, dict[str, str]]]
    frames: dict[str, Any]
    forms: dict[str, list[str]]
    joins: dict[str, str]
    colon: str


def _read(path: Path) -> dict[str, Any]:
    try:
        # Notepad may put a byte order mark first.
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


@functools.cache
def figures() -> dict[str, Any]:
    return _read(FOLDER / "figures.toml")


def words() -> Words:
    """In the reader's language, or in English if it has no tables."""
    language = get_language() or FALLBACK
    return _words_in(next(one for one in (language, language.split("-")[0], FALLBACK) if (FOLDER / one).is_dir()))


@functools.cache
def _words_in(language: str) -> Words:
    folder = FOLDER / language
    entries = {table: _read(folder / f"{table}.toml") for table in Table.values}
    return Words(language, entries, _read(folder / "frames.toml"), **_read(folder / "grammar.toml"))
