"""The marks in a scene's text: passages to read aloud, prepared rolls, and names.

`read` cuts a text into HTML and marks. Each page or paper then draws the marks its own way.
"""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.conf import settings
from django.utils import translation
from django.utils.safestring import SafeString, mark_safe
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from campaigns.house import MAX_THRESHOLD, HouseRules
from campaigns.words import CHARACTERISTICS, Difficulty
from core import prose
from core.prose import MARK
from core.text import fold

# Between a characteristic and its difficulty.
_SEPARATORS = " ,;(-–—"
# « Force -2 » is a penalty, not a threshold.
_SIGNS = ("-", "–", "—")
_QUOTATION_SIGN = re.compile(r"^[^>]*> ?")
# Obsidian's boxes are asides for the GM, and its comments are for nobody.
_CALLOUT = re.compile(r"\s*\[![\w-]+\]")
_INNER_CALLOUT = re.compile(r"^ {0,3}>[> ]*\[![\w-]+\].*(?:\n {0,3}>.*)*", re.MULTILINE)
COMMENT = re.compile(r"%%.*?%%|<!--(?:(?!<!--).)*?-->", re.DOTALL)
# Markdown replaces this character, so no text can hold it.
_CUT = "\0"


@dataclass(frozen=True)
class PreparedRoll:
    """`[[Climb: Physique, Medium]]` or `[[Cunning 12]]`. It has a difficulty or a threshold."""

    label: str
    characteristic: str
    difficulty: str = ""
    threshold: int | None = None

    def against(self, house: HouseRules, squad_size: int) -> int:
        return house.threshold(self.difficulty, squad_size) if self.threshold is None else self.threshold

    def asked(self, house: HouseRules) -> str:
        """As in "Physique, Medium". A threshold is left out."""
        characteristic = house.name_of(self.characteristic)
        return f"{characteristic}, {Difficulty(self.difficulty).label}" if self.difficulty else characteristic


@dataclass(frozen=True)
class Name:
    """`[[name]]`, or `[[name|label]]`."""

    name: str
    label: str = ""


@dataclass(frozen=True)
class Passage:
    """It stands at the end of its quotation. Its text is Markdown with no mark left in it, fit for players."""

    text: str


Mark = PreparedRoll | Name | Passage
Piece = SafeString | Mark


@functools.lru_cache(maxsize=512)
def read(text: str, house: HouseRules) -> tuple[Piece, ...]:
    """HTML and marks in turn. The pieces of HTML are whole only when they are put back together."""
    text = re.sub(r"\r\n?", "\n", text)
    tokens = _PARSER.parse(text)
    # A comment may begin or end outside a quotation. Each line keeps its number.
    uncommented = COMMENT.sub(lambda comment: "\n>" * comment[0].count("\n"), text)
    marks = list(_cut_at_marks(tokens, uncommented.split("\n"), house))
    first, *others = map(mark_safe, _PARSER.renderer.render(tokens, _PARSER.options, {}).split(_CUT))
    return (first, *(piece for pair in zip(marks, others, strict=True) for piece in pair))


def rolls_in(text: str, house: HouseRules) -> list[PreparedRoll]:
    return [piece for piece in read(text, house) if isinstance(piece, PreparedRoll)]


def names_in(text: str, house: HouseRules) -> list[str]:
    """Each once, as it is first written."""
    names: dict[str, str] = {}
    for piece in read(text, house):
        if isinstance(piece, Name):
            names.setdefault(fold(piece.name), piece.name)
    return list(names.values())


def can_be_a_name(name: str, house: HouseRules) -> bool:
    """Not one with brackets in it, say, or one that reads as a roll."""
    return bool(MARK.fullmatch(f"[[{name}]]")) and _mark(name, house) == Name(name)


def every_name(text: str, house: HouseRules) -> list[str]:
    """Quicker than `names_in`, since it does not leave out those in a block of code."""
    found = (_mark(source, house) for source in dict.fromkeys(MARK.findall(text)))
    return [mark.name for mark in found if isinstance(mark, Name) and mark.name]


def reworded(text: str, house: HouseRules, change: Callable[[Name], Name | str]) -> str:
    """The text, in which each name is changed into another, or into plain words."""

    def changed(found: re.Match[str]) -> str:
        mark = _mark(found[1], house)
        if not isinstance(mark, Name) or not mark.name or (new := change(mark)) == mark:
            return found[0]
        if isinstance(new, str):
            return new
        bar = "\\|" if "\\|" in found[1] else "|"  # In a table.
        return f"[[{new.name}{bar}{new.label}]]" if new.label else f"[[{new.name}]]"

    return MARK.sub(changed, text)


def with_names(text: str, house: HouseRules, name_for: Callable[[str], str]) -> str:
    """The text, in which each name is replaced by `name_for` it."""

    def renamed(mark: Name) -> Name:
        return mark if fold(name := name_for(mark.name)) == fold(mark.name) else Name(name, mark.label)

    return reworded(text, house, renamed)


def for_house(text: str, written_for: HouseRules, house: HouseRules) -> str:
    """The text, with the same rolls in a campaign that has other names for the characteristics."""

    def translated(found: re.Match[str]) -> str:
        roll = _mark(found[1], written_for)
        if not isinstance(roll, PreparedRoll) or _mark(found[1], house) == roll:
            return found[0]
        label = roll.label and roll.label + (" : " if " :" in fold(found[1]) else ": ")
        against = f", {Difficulty(roll.difficulty).label}" if roll.difficulty else f" {roll.threshold}"
        for name in (house.name_of(roll.characteristic), roll.characteristic):
            if _mark(source := f"{label}{name}{against}", house) == roll:
                return f"[[{source}]]"
        return found[0]

    return MARK.sub(translated, text)


def for_players(text: str, house: HouseRules) -> str:
    """Each mark becomes its plain words: a roll loses its difficulty, and a name leads nowhere."""

    def words(found: re.Match[str]) -> str:
        mark = _mark(found[1], house)
        return mark.label or (mark.name if isinstance(mark, Name) else house.name_of(mark.characteristic))

    return MARK.sub(words, COMMENT.sub("", text)).strip()


def _cut_at_marks(tokens: list[Token], lines: list[str], house: HouseRules) -> Iterator[Mark]:
    """Puts a cut where each mark stands, and gives the marks in order."""
    quotations: list[Token] = []
    for token in list(tokens):
        for child in token.children or ():
            if child.type == "mark":
                yield _mark(child.meta["source"], house)
                child.type, child.content = "html_inline", _CUT
            else:  # An address is shown decoded, and may hold %00.
                child.content = child.content.replace(_CUT, "")
        if token.type == "blockquote_open":
            quotations.append(token)
        elif token.type == "blockquote_close":
            start, end = quotations.pop().map or (0, 0)
            if quotations:
                continue
            quoted = _INNER_CALLOUT.sub("", "\n".join(_QUOTATION_SIGN.sub("", line) for line in lines[start:end]))
            if not _CALLOUT.match(quoted) and (passage := for_players(quoted, house)):
                yield Passage(passage)
                token.type, token.content = "html_block", f"{_CUT}</blockquote>\n"


def _mark(source: str, house: HouseRules) -> PreparedRoll | Name:
    target, shown = prose.split_mark(source)
    label, _colon, challenge = target.rpartition(":")
    roll = _roll(shown or label.strip(), fold(challenge), house)
    if not roll and label:  # As in « Force : 12 ».
        label, _colon, characteristic = label.rpartition(":")
        roll = _roll(shown or label.strip(), fold(f"{characteristic} {challenge}"), house)
    return roll or Name(target, shown)


def _roll(label: str, challenge: str, house: HouseRules) -> PreparedRoll | None:
    characteristics, difficulties = _words()
    characteristics = characteristics | {fold(name): str(key) for key, name in house.secondary_names.items()}
    challenge = challenge.removesuffix(")")
    number = re.search(r"(?<![0-9])[0-9]{1,6}\Z", challenge)
    for word in [number[0]] if number else filter(challenge.endswith, difficulties):
        before = challenge.removesuffix(word)
        name = before.rstrip(_SEPARATORS)
        if name == before or not (key := characteristics.get(name)):
            continue
        if not number:
            return PreparedRoll(label, key, difficulties[word])
        if int(word) <= MAX_THRESHOLD and not before.endswith(_SIGNS):
            return PreparedRoll(label, key, threshold=int(word))
    return None


@functools.cache
def _words() -> tuple[dict[str, str], dict[str, str]]:
    """The characteristics and the difficulties, by their folded names in every language and in the code."""
    characteristics, difficulties = {key: key for key in CHARACTERISTICS}, {key: key for key in Difficulty.values}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            characteristics |= {fold(str(name)): key for key, name in CHARACTERISTICS.items()}
            difficulties |= {fold(str(name)): key for key, name in Difficulty.choices}
    # « Moyenne » agrees with « difficulté », and people also write « un jet moyen ».
    return characteristics, difficulties | {"moyen": Difficulty.MEDIUM.value}


def _end_quotation(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Markdown would take the line under a quotation into it, and the GM's own words would go on the screens."""
    return silent and state.parentType == "blockquote"


_PARSER = prose.new_parser()
_PARSER.block.ruler.before("paragraph", "end_quotation", _end_quotation, {"alt": ["blockquote"]})
