import re

from django.template import Origin
from django.template.loaders import filesystem

_INDENT = re.compile(r"^ +", re.MULTILINE)
_LONE_TAG = re.compile(r"^(\{% (?:end)?(?:if|elif|else|for|empty|with)\b[^%]*%\})\n", re.MULTILINE)


class Loader(filesystem.Loader):
    """Drops indentation, and the empty line that a lone `if` or `for` leaves. They would be a third of a page."""

    def get_contents(self, origin: Origin) -> str:
        return _LONE_TAG.sub(r"\1", _INDENT.sub("", super().get_contents(origin)))
