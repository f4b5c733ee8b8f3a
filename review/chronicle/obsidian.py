"""File names, links and users' text, written so that Obsidian and any other Markdown reader take them alike."""

import posixpath
import re
import unicodedata
from collections.abc import Callable
from itertools import chain, count

from core.prose import MARK, as_markdown, split_mark
from core.text import fold
from review import markdown

# In letters. With four bytes to each, a number and an extension, it is within every system's 255.
NAME_LENGTH = 60
_RESERVED_BY_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
# What Obsidian adds to Markdown, and fences, which its plug-ins would run or which could be left open.
_SIGNS = re.compile(
    r"""(?P<escaped>\\.)
    | %{2,} | ={2,} | \$ | \^            # a comment, a highlight, a formula, a block's id or a footnote
    | \[(?=[\[!]) | `{3,} | ~{3,}        # a link or a callout, and fences
    | (?<!\S)\#(?=[^\s\#])               # a tag
    | !(?=\0)                            # it would turn one of our links into a picture
    """,
    re.VERBOSE,
)
_HEADING = re.compile(r"^ {0,3}#{1,3}(?= )", re.MULTILINE)


class Paths:
    """No two files have one name, whatever their folders, case and accents, so a `[[name]]` is never in doubt."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, folder: str, name: str, extension: str) -> str:
        stem = safe_name(name)
        stems = chain([stem], (f"{stem} {number}" for number in count(2)))
        free = next(file for one in stems if fold(file := f"{one}.{extension}") not in self._taken)
        self._taken.add(fold(free))
        return posixpath.join(folder and safe_name(folder), free)


def safe_name(name: str) -> str:
    """Only what every system allows, and what a link can hold with nothing encoded but its spaces."""
    kept = (one if unicodedata.category(one)[0] in "LMN" or one in "-'’," else " " for one in name)
    words = " ".join(unicodedata.normalize("NFC", "".join(kept)).split())[:NAME_LENGTH].strip()
    return f"{words}_" if not fold(words) or _RESERVED_BY_WINDOWS.fullmatch(fold(words)) else words


def link(words: str, here: str, there: str, heading: str = "") -> str:
    """From one file of the vault to another. `heading` is one of ours, which have only letters and digits."""
    return f"[{plain(words)}]({_address(here, f'{there}#{heading}' if heading else there)})"


def embed(here: str, picture: str, width: int | None = None) -> str:
    """Obsidian reads a width after a bar."""
    name = posixpath.splitext(posixpath.basename(picture))[0]
    return f"![{plain(name)}{f'|{width}' if width else ''}]({_address(here, picture)})"


def _address(here: str, there: str) -> str:
    return posixpath.relpath(f"/{there}", posixpath.dirname(f"/{here}")).replace(" ", "%20")


def plain(words: str) -> str:
    """A name or a sentence, even at the start of a line."""
    return re.sub(r"^(\d*)([-+.)])(?= |-|$)", r"\1\\\2", _inert(markdown.plain(words)))


def prose(text: str, link_to: Callable[[str, str], str]) -> str:
    """A user's Markdown, with its headings under ours. `link_to` is given each `[[name]]` and its words."""
    links: list[str] = []

    def set_aside(mark: re.Match[str]) -> str:
        name, label = split_mark(mark[1])
        links.append(link_to(name, label or name) if name else plain(mark[0]))
        return "\0"  # No stored text holds it.

    inert = _inert(as_markdown(MARK.sub(set_aside, text)))
    in_order = iter(links)
    return re.sub(r"\\?\0", lambda found: next(in_order), _HEADING.sub("####", inert))


def quoted(text: str, callout: str = "") -> str:
    return markdown.quoted(f"{callout}\n\n{text}".strip())


def _inert(text: str) -> str:
    return _SIGNS.sub(lambda found: found["escaped"] or "".join(f"\\{sign}" for sign in found[0]), text)
