"""Figures are counted by identity. This says what to call each character beside them."""

from collections import Counter
from collections.abc import Iterable

from campaigns.access import Viewer
from characters.models import Character
from sessions.engine.facts import Who

# A character's id or, where an old entry could not be identified, its name.
Identity = int | str


class Names:
    def __init__(self, viewer: Viewer) -> None:
        self._today = dict(Character.visible_to(viewer).filter(is_npc=False).values_list("pk", "name"))
        self._met: dict[Identity, str] = {}

    def identify(self, who: Who) -> Identity:
        identity = who.id or who.name
        self._met[identity] = self._today.get(who.id or 0, who.name)
        return identity

    def identify_all(self, people: Iterable[Who]) -> list[Identity]:
        return [self.identify(who) for who in people]

    def labels(self) -> dict[Identity, str]:
        """Today's names of those identified so far. Namesakes are numbered, in the order in which they were met."""
        bearers, so_far, labels = Counter(self._met.values()), Counter[str](), {}
        for identity, name in self._met.items():
            so_far[name] += 1
            labels[identity] = f"{name} ({so_far[name]})" if bearers[name] > 1 else name
        return labels
