"""Filling the slots of a text with what was drawn.

    {place.read}         a field of an entry, whose own slots are filled in turn
    {place}, {Place}     its name, with its article; the same with a capital
    {opponent:il|elle}   the word that agrees with it

The word before a slot is joined to it by the language's grammar, so a writer types « de {place} » and never « du ».
"""

import re

from django.utils.text import capfirst

from story.drawing.cards import Cards
from story.drawing.tables import Words

_SLOT = re.compile(r"(?:(?P<before>\w+) )?\{(?P<slot>[\w.]+)(?::(?P<choice>[^{}]*))?\}")


class Wording:
    def __init__(self, words: Words, cards: Cards) -> None:
        self.words = words
        self.slots = {"target": "{objective}", "at": words.entries["place"][cards["place"]]["preposition"] + " {place}"}
        for table, key in cards.items():
            entry = words.entries[table][key]
            self.slots |= {table: entry["name"]} | {f"{table}.{field}": text for field, text in entry.items()}

    def fill(self, text: str) -> str:
        return _SLOT.sub(self._filled, text)

    def _filled(self, found: re.Match[str]) -> str:
        slot = found["slot"].lower()
        text = self.fill(self.slots[slot]) if found["choice"] is None else self._agreeing(slot, found["choice"])
        if found["slot"][0].isupper():
            text = capfirst(text)
        return self._joined(found["before"], text) if found["before"] else text

    def _agreeing(self, slot: str, choice: str) -> str:
        table = "objective" if slot == "target" else slot
        forms, options = self.words.forms[table], choice.split("|")
        if len(options) != len(forms):
            raise ValueError(f"{{{slot}:{choice}}} needs one word for each of {', '.join(forms)}.")
        return options[forms.index(self.slots[f"{table}.form"])]

    def _joined(self, before: str, text: str) -> str:
        both = f"{before} {text}"
        for pattern, replacement in self.words.joins.items():
            if found := re.match(pattern, both, re.IGNORECASE):
                joined = found.expand(replacement) + both[found.end() :]
                return capfirst(joined) if before[0].isupper() else joined
        return both
