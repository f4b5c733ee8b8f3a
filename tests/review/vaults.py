"""Reading a vault as a Markdown reader would."""

import io
import posixpath
import re
import zipfile

from markdown_it import MarkdownIt

from tests.support import content_of

_PARSER = MarkdownIt("commonmark")
# As it is written, where the parser would encode it.
_PARSER.normalizeLink = lambda url: url


class Vault:
    def __init__(self, response):
        with zipfile.ZipFile(io.BytesIO(content_of(response))) as archive:
            self.names = archive.namelist()
            self.files = {name.partition("/")[2]: archive.read(name) for name in self.names}
        self.notes = {path: content.decode() for path, content in self.files.items() if path.endswith(".md")}

    def tokens(self, path):
        blocks = _PARSER.parse(re.sub(r"\A---\n.*\n---\n", "", self.notes[path]))
        return [token for block in blocks for token in (block, *(block.children or ()))]

    def words(self, path):
        return "".join(token.content if token.type == "text" else "\n" * token.block for token in self.tokens(path))

    def links(self, path):
        """Each as the file that it leads to, and a heading. Only spaces are decoded, which every reader does."""
        addresses = (token.attrs.get("href") or token.attrs.get("src") for token in self.tokens(path))
        parts = (one.replace("%20", " ").partition("#") for one in addresses if one and "://" not in one)
        return [
            (posixpath.normpath(posixpath.join(posixpath.dirname(path), file)), part) for file, _hash, part in parts
        ]

    def broken_links(self):
        return [
            (path, target, heading)
            for path in self.notes
            for target, heading in self.links(path)
            if target not in self.files or (heading and f"\n## {heading}\n" not in self.notes[target])
        ]

    def orphans(self):
        linked = {target for path in self.notes for target, _heading in self.links(path) if target != path}
        return set(self.files) - linked
