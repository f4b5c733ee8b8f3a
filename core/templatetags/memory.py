"""`{% remember a b %}…{% endremember %}` renders its content once for each value of a, b and the language.

The values must cover everything that the content shows. A row counts by its columns, so nothing needs invalidating.
"""

import hashlib
import threading
from collections.abc import Callable, Hashable
from typing import Any

import cachetools
from django import template
from django.db.models import Model
from django.template.base import FilterExpression, Parser, Token
from django.utils.safestring import SafeString
from django.utils.translation import get_language

MAX_CHARACTERS = 16_000_000

register = template.Library()


def _fingerprint(value: Any) -> Any:
    if isinstance(value, Model):
        return [value.__dict__.get(field.attname) for field in value._meta.concrete_fields]
    if isinstance(value, dict):
        return _fingerprint([[*value], [*value.values()]])
    return list(map(_fingerprint, value)) if isinstance(value, list) else value


# Django's cache pickles, and its tag takes only simple keys: too slow for this.
@cachetools.cached(
    cachetools.LRUCache(MAX_CHARACTERS, getsizeof=len), key=lambda key, render: key, lock=threading.Lock()
)
def recall(key: Hashable, render: Callable[[], SafeString]) -> SafeString:
    return render()


class Remember(template.Node):
    def __init__(self, content: template.NodeList, values: list[FilterExpression]) -> None:
        self.content, self.values = content, values

    def render(self, context: template.Context) -> SafeString:
        values = _fingerprint([value.resolve(context) for value in self.values])
        digest = hashlib.blake2b(repr(values).encode(), digest_size=16).digest()
        return recall((self, get_language(), digest), lambda: self.content.render(context))


@register.tag
def remember(parser: Parser, token: Token) -> Remember:
    content = parser.parse(["endremember"])
    parser.delete_first_token()
    return Remember(content, [parser.compile_filter(bit) for bit in token.split_contents()[1:]])
