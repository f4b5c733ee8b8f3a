"""Puts a log entry's facts into a sentence, in the reader's language. Dice are drawn beside it by the template."""

from sessions.wording import actions, characters, missions  # noqa: F401 (importing them registers their wordings)
from sessions.wording.base import Facts, characteristic_name, hands, listed, search_text, sentence

__all__ = ["Facts", "characteristic_name", "hands", "listed", "search_text", "sentence"]
