"""What users write, as HTML for pages and paper, and as Markdown for exports."""

import re
import unicodedata

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

# Stars that CommonMark would take for emphasis: 2*3, (1d6+1)*2, joueur*euse, 2**3.
_PLAIN_STARS = re.compile(r"(?:(?<=[^\W_])|(?<=\)))\*(?=[^\W_]|\()|(?<=\d)\*\*(?=\d)")
_TO_ESCAPE = re.compile(
    rf"""(?P<escaped>\\.)
    | <                                       # raw HTML
    | !(?=\[)                                 # a picture
    | (?<=\])(?: : | \((?!https?://|mailto:)) # a link's definition, or a link that could run a script
    | {_PLAIN_STARS.pattern}""",
    re.VERBOSE,
)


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


def _end_hollow_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows under a wide header are filled with empty cells, and a page of them would take a minute to draw."""
    return silent and state.parentType == "table" and len(state.tokens) > 1000 + 2 * len(state.src)


def new_parser() -> MarkdownIt:
    # No raw HTML. No pictures, which would be fetched from elsewhere. No definitions, which would hide « [Bob]: mort ».
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    parser.inline.ruler.before("emphasis", "plain_stars", _keep_plain_stars)
    parser.block.ruler.before("paragraph", "hollow_table", _end_hollow_table, {"alt": ["blockquote"]})
    parser.core.ruler.before("inline", "directions", _mark_directions)
    return parser


_MARKDOWN = new_parser()


def as_html(text: str) -> SafeString:
    return mark_safe(f'<div class="markdown">{_MARKDOWN.render(text)}</div>')


def as_line(text: str) -> str:
    """Its words alone, without Markdown's signs."""
    parts = (part for token in _MARKDOWN.parse(text) for part in (*(token.children or [token]), None))
    return " ".join("".join(" " if not part or part.type.endswith("break") else part.content for part in parts).split())


def as_markdown(text: str) -> str:
    """For any Markdown reader to show as `as_html` does. Indent it under a list item, which ends an open fence."""
    inert = _TO_ESCAPE.sub(lambda found: found["escaped"] or "".join(f"\\{sign}" for sign in found[0]), text)
    lines = "\n".join(line.rstrip() for line in inert.splitlines()).strip()
    return re.sub(r"(?<=\S)\n(?!\n)", "  \n", lines)  # Two spaces keep a line break.
