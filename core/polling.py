"""For a page whose stream a proxy holds back until it ends. It asks for one message at a time.

It names what it holds by a digest, so any worker can answer: with a patch if it remembers that page, or else whole.
"""

import hashlib
from collections.abc import Hashable

from core import regions
from core.regions import Rendered

PAGES_KEPT = 512

# By ticket too, so that a digest tells nothing of somebody else's page. Only the event loop touches it.
_sent: dict[tuple[Hashable, str], Rendered] = {}


def digest(page: Rendered) -> str:
    return hashlib.sha256(regions.patch({}, page)).hexdigest()[:16]


def patch(ticket: Hashable, held: str, page: Rendered) -> bytes:
    before, name = _sent.pop((ticket, held), {}), digest(page)
    _sent[ticket, name] = page
    if len(_sent) > PAGES_KEPT:
        del _sent[next(iter(_sent))]
    return f"<!--digest {name}-->".encode() + regions.patch(before, page)
