"""Which id stands for which, between a campaign file and the database."""

import functools
from collections import defaultdict
from collections.abc import MutableMapping

from core.shelf import Shelf


class Numbering:
    """On disk, since actions and entries are as many as the log is long."""

    def __init__(self, shelf: Shelf) -> None:
        self._ids: dict[str, MutableMapping[int, int]] = defaultdict(shelf.dict)
        # Most references are to a few characters and missions.
        self.new_id = functools.lru_cache(maxsize=2048, typed=True)(self._find)

    def add(self, label: str, old: int, new: int) -> None:
        self._ids[label][old] = new

    def _find(self, label: str, old: int) -> int:
        if label not in self._ids:
            raise KeyError(label)
        return self._ids[label][old]
