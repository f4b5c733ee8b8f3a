"""What a search means, wherever it is made: each of its words is in the text, whatever the case, accents and order."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from core.text import fold

MAX_LENGTH = 200
# In characters: a passage, and how much of it comes before the match.
PASSAGE, LEAD = 170, 50

# More than `fold`, which says whether two names are the same one.
_ALIKE = str.maketrans({"œ": "oe", "æ": "ae"} | dict(zip("łøđðı‘ʼ`‐‑“”", "loddi'''--\"\"", strict=True)))
# Markdown's signs are dropped, so that « l'abbé » finds « l'**abbé** ».
_SIGNS = "*_~[]\\"
_SPECIAL = re.compile(rf"[^ -~]|[`{re.escape(_SIGNS)}]")
_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\W\d])-(?=[^\W\d])")
_AROUND_WORDS = "«»\"'(),;:.!?"


@functools.lru_cache(maxsize=4096)
def _letter(letter: str) -> str:
    if letter.isspace():
        return " "
    return "" if letter in _SIGNS else fold(fold(letter.replace("´", "'"))).translate(_ALIKE)


def searchable(text: str) -> str:
    """On one line. It goes letter by letter, so that a match can be traced back to the text.

    The log stores its result: if it changes, have a migration empty each campaign's `search_version`.
    """
    return _SPECIAL.sub(lambda found: _letter(found[0]), text).lower()


@dataclass(frozen=True)
class Words:
    """Those of a search."""

    each: tuple[str, ...]

    @classmethod
    def of(cls, query: str) -> Self:
        typed = _BETWEEN_WORDS.split(searchable(query))
        bare = [word.strip(_AROUND_WORDS) for word in typed]
        return cls(tuple(dict.fromkeys(filter(None, bare if any(bare) else typed))))

    def __bool__(self) -> bool:
        return bool(self.each)

    def are_in(self, text: str) -> bool:
        """For a text that is `searchable`, as with the next two."""
        return all(map(text.__contains__, self.each))

    def count_in(self, text: str) -> int:
        return sum(word in text for word in self.each)

    def begin_words_in(self, text: str) -> bool:
        """As « rat » does in « les rats », and not in « opération »."""
        return all(_at_a_start(word).search(text) for word in self.each)

    def without(self, shown: str) -> Self:
        text = searchable(shown)
        return type(self)(tuple(word for word in self.each if word not in text))

    def cut_from(self, text: str) -> str:
        """The passage around the match that has the most of the other words near it."""
        if len(text) <= PASSAGE:
            return text
        spans = list(self._spans(text))[:50]

        def worth(span: tuple[int, int, str]) -> tuple[int, bool]:
            near = {word for start, end, word in spans if span[0] <= start and end <= span[0] + PASSAGE - LEAD}
            return len(near), not text[span[0] - 1 : span[0]].isalnum()

        first, last, _word = max(spans, key=worth, default=(0, 0, ""))
        start = max(0, min(first - LEAD, len(text) - PASSAGE))
        end = max(start + PASSAGE, last)
        if start and (space := text.find(" ", start, first)) >= 0:
            start = space + 1
        if end < len(text) and (space := text.rfind(" ", max(last, end - LEAD), end)) >= 0:
            end = space
        return f"{'… ' * bool(start)}{text[start:end]}{' …' * (end < len(text))}"

    def marked_in(self, text: str) -> SafeString:
        html, done = [], 0
        for start, end in _merged(span[:2] for span in self._spans(text)):
            html += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
            done = end
        return mark_safe("".join([*html, escape(text[done:])]))

    def _spans(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Where each word is in a text as it was typed, in order."""
        letters = list(map(_letter, text))
        folded = "".join(letters)
        origins = [at for at, letter in enumerate(letters) for _part in letter]
        found = (match for word in self.each for match in re.finditer(re.escape(word), folded))
        for match in sorted(found, key=re.Match.start):
            end = origins[match.end() - 1] + 1
            while end < len(text) and not letters[end] and text[end] not in _SIGNS:  # An accent typed apart.
                end += 1
            yield origins[match.start()], end, match[0]


@functools.lru_cache(maxsize=256)
def _at_a_start(word: str) -> re.Pattern[str]:
    # The word comes first, which lets `re` skip to it.
    return re.compile(rf"{re.escape(word)}(?<!\w{re.escape(word)})")


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
