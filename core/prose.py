"""What users write, as HTML for pages and paper, and as Markdown for exports."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from core.text import fold

# `[[name]]` or `[[name|label]]`. Google Docs escapes the brackets.
MARK = re.compile(r"\\?\[\\?\[((?:[^\[\]\n\\]|\\[^\[\]\n]){1,300})\\?\]\\?\]")
# Stars that CommonMark would take for emphasis: 2*3, (1d6+1)*2, joueur*euse, 2**3.
_PLAIN_STARS = re.compile(r"(?:(?<=[^\W_])|(?<=\)))\*(?=[^\W_]|\()|(?<=\d)\*\*(?=\d)")
_TABLE_ROW = re.compile(r"^[ >]*\|.*", re.MULTILINE)
_TO_ESCAPE = re.compile(
    rf"""(?P<escaped>\\.)
    | <                                       # raw HTML
    | !(?=\[)                                 # a picture
    | (?<=\])(?: : | \((?!https?://|mailto:)) # a link's definition, or a link that could run a script
    | {_PLAIN_STARS.pattern}""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Linked:
    """A text, and where its names lead for one reader. In any other text, a name is only its words."""

    text: str
    # By folded name.
    urls: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        return self.text

    def __len__(self) -> int:
        return len(self.text)

    def draw(self, name: str, words: str) -> str:
        url = dict(self.urls).get(fold(name))
        return format_html('<a class="mention" href="{}">{}</a>', url, words) if url else escape(words)


def split_mark(source: str) -> tuple[str, str]:
    """The name and the label in what stands between a mark's brackets."""
    name, _bar, label = " ".join(re.sub(r"\\(.)", r"\1", source).split()).partition("|")
    return name.strip(), label.strip()


def _words_of(mark: re.Match[str]) -> str:
    name, label = split_mark(mark[1])
    return label or name or mark[0]


def without_marks(text: str) -> str:
    """Each becomes its words."""
    return MARK.sub(_words_of, text)


def without_labelled_marks(text: str) -> str:
    """In `[[The traitor|a stranger]]`, the name is not for every reader."""
    return MARK.sub(lambda mark: split_mark(mark[1])[1] or mark[0], text)


def _take_mark(state: StateInline, silent: bool) -> bool:
    found = MARK.match(state.src, state.pos, state.posMax)
    if found is None or not found[1].partition("|")[0].strip():
        return False
    if not silent:
        token = state.push("mark", "", 0)
        token.content, token.meta = _words_of(found), {"source": found[1], "is_in_a_link": state.linkLevel > 0}
    state.pos = found.end()
    return True


def _draw_mark(_renderer: Any, tokens: list[Token], at: int, _options: Any, env: dict[str, Linked]) -> str:
    mark = tokens[at]
    if mark.meta["is_in_a_link"]:
        return escape(mark.content)
    return env["linked"].draw(split_mark(mark.meta["source"])[0], mark.content)


def _keep_plain_stars(state: StateInline, silent: bool) -> bool:
    stars = _PLAIN_STARS.match(state.src, state.pos)
    if stars is None:
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _is_right_to_left(text: str) -> bool:
    """By most of its words, so that a line that starts with a Latin name still runs the right way."""
    initials = [unicodedata.bidirectional(word[0]) for word in re.findall(r"[^\W\d_]+", text)]
    leftward = [initial in ("R", "AL") for initial in initials]
    return any(leftward) and 2 * sum(leftward) + leftward[0] > len(leftward)  # The first word breaks a tie.


def _mark_directions(state: StateCore) -> None:
    """Not `dir="auto"`, which WeasyPrint ignores."""
    for block in SyntaxTreeNode(state.tokens).children:
        tokens = block.to_tokens()
        if _is_right_to_left(" ".join(token.content for token in tokens)):
            tokens[0].attrSet("dir", "rtl")


def _keep_marks_in_their_cells(state: StateCore) -> None:
    """The bar of `[[name|label]]` would end a table's cell, and show the name."""

    def escaped(mark: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", r"\\|", mark[0])

    state.src = _TABLE_ROW.sub(lambda row: MARK.sub(escaped, row[0]), state.src)


def _end_hollow_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows under a wide header are filled with empty cells, and a page of them would take a minute to draw."""
    return silent and state.parentType == "table" and len(state.tokens) > 1000 + 2 * len(state.src)


def new_parser() -> MarkdownIt:
    # No raw HTML. No pictures, which would be fetched from elsewhere. No definitions, which would hide « [Bob]: mort ».
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    parser.inline.ruler.before("escape", "mark", _take_mark)
    parser.inline.ruler.before("emphasis", "plain_stars", _keep_plain_stars)
    parser.block.ruler.before("paragraph", "hollow_table", _end_hollow_table, {"alt": ["blockquote"]})
    parser.core.ruler.before("block", "marks_in_cells", _keep_marks_in_their_cells)
    parser.core.ruler.before("inline", "directions", _mark_directions)
    return parser


_MARKDOWN = new_parser()
_MARKDOWN.add_render_rule("mark", _draw_mark)


def as_html(text: str | Linked) -> SafeString:
    linked = text if isinstance(text, Linked) else Linked(text)
    html = _MARKDOWN.render(linked.text, {"linked": linked})
    return mark_safe(f'<div class="markdown">{html}</div>')


def as_line(text: str) -> str:
    """Its words alone, without Markdown's signs."""
    parts = (part for token in _MARKDOWN.parse(text) for part in (*(token.children or [token]), None))
    return " ".join("".join(" " if not part or part.type.endswith("break") else part.content for part in parts).split())


def as_markdown(text: str) -> str:
    """For any Markdown reader to show as `as_html` does. Indent it under a list item, which ends an open fence."""
    inert = _TO_ESCAPE.sub(lambda found: found["escaped"] or "".join(f"\\{sign}" for sign in found[0]), text)
    lines = "\n".join(line.rstrip() for line in inert.splitlines()).strip()
    return re.sub(r"(?<=\S)\n(?!\n)", "  \n", lines)  # Two spaces keep a line break.
