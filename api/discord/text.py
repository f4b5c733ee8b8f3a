"""Discord's own Markdown: users' words made harmless in it, and long texts cut to its size."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _
from markdown_it.tree import SyntaxTreeNode

from core import prose

MAX_LENGTH = 2000
MAX_PARTS = 6

_PARSER = prose.new_parser()
_EMPHASIS = {"strong": "**", "em": "*", "s": "~~"}
_SIGNS = re.compile(
    r"""(?P<address>https?://[^\s<>\[\]\\*|`"]*[\w/=])  # Discord would show a backslash in one.
    | (?P<everybody>@(?=everyone|here))
    | [\\*_~`|\[\]<>] | :(?=\w+:)""",
    re.VERBOSE,
)
# A heading, small print or a list, which only the start of a line makes.
_OPENING = re.compile(r"^(?:\d+(?=\. )|(?=[#-]))")


def _harmless(found: re.Match[str]) -> str:
    if found["address"]:
        return f"<{found[0]}>"
    return "@\N{ZERO WIDTH SPACE}" if found["everybody"] else f"\\{found[0]}"


def _opened(line: str) -> str:
    return _OPENING.sub(r"\g<0>\\", line)


def plain(text: object) -> str:
    """On one line, and shown as it was typed."""
    return _opened(_SIGNS.sub(_harmless, " ".join(str(text).split())))


def bold(text: object) -> str:
    return f"**{words}**" if (words := plain(text)) else ""


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" for line in text.split("\n")) if text else ""


def from_markdown(text: str) -> str:
    """Keeps the emphasis, lists and quotations that our pages show. Whatever else Discord would act on is text."""
    return "\n\n".join(filter(None, map(_block, SyntaxTreeNode(_PARSER.parse(text)).children)))


def _block(node: SyntaxTreeNode, *, is_quoted: bool = False) -> str:
    if node.type == "inline":
        return "\n".join(_opened(line.strip()) for line in _inline(node).split("\n"))
    if node.type in ("fence", "code_block"):
        return "\n".join(map(plain, prose.without_marks(node.content).splitlines()))
    inside = [_block(child, is_quoted=is_quoted or node.type == "blockquote") for child in node.children]
    match node.type:
        case "heading":
            return f"### {' '.join(inside[0].split())}" if inside[0] else ""
        case "blockquote":  # Discord has one level of them.
            return "\n\n".join(inside) if is_quoted else quoted("\n\n".join(inside))
        case "bullet_list" | "ordered_list":
            bullets = (f"{item.info}." if item.info else "-" for item in node.children)
            return "\n".join(f"{a} {b}".replace("\n", "\n  ") for a, b in zip(bullets, inside, strict=True))
        case "tr":
            return " · ".join(inside)
    return "\n".join(inside)


def _inline(node: SyntaxTreeNode) -> str:
    if node.type.endswith("break"):
        return "\n"
    if node.token and node.type != "inline":
        return _SIGNS.sub(_harmless, prose.without_marks(node.content))
    words = "".join(map(_inline, node.children))
    if node.type == "link":  # Never masked: readers see where it leads.
        address = plain(node.attrs["href"])
        return address if words == address else f"{words} ({address})"
    sign = _EMPHASIS.get(node.type, "")
    return f"{sign}{words}{sign}"


def length(text: str) -> int:
    """In UTF-16, where an emoji counts for two: the stricter way to read Discord's limit."""
    return len(text.encode("utf-16-le", "replace")) // 2


def split(text: str) -> list[str]:
    """Between paragraphs if it can, or else between lines, or else between words."""
    parts = list(_parts(text.strip()))
    if len(parts) > MAX_PARTS:
        return [*parts[: MAX_PARTS - 1], f"*{_('That is too long for Discord: the rest is in the app.')}*"]
    return parts


def _parts(text: str) -> Iterator[str]:
    while length(text) > MAX_LENGTH:
        head = text.encode("utf-16-le", "replace")[: 2 * MAX_LENGTH].decode("utf-16-le", "ignore")
        cuts = (head.rfind(gap, len(head) // 2) for gap in ("\n### ", "\n\n", "\n", ". ", " "))
        cut = next((at + 1 for at in cuts if at > 0), len(head))
        cut -= (cut - len(head[:cut].rstrip("\\"))) % 2  # A backslash stays with the sign that it escapes.
        head, text = text[:cut], text[cut:]
        if line := head.rpartition("\n")[2]:
            text = ("> " if line.startswith("> ") else "") + _opened(text.lstrip(" "))
        text = text.lstrip("\n")
        if head.strip():
            yield head.strip()
    if text:
        yield text
