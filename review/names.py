"""Figures are counted by identity. This says what to call each character beside them."""

from collections import Counter
from collections.abc import Iterable

from campaigns.models import Campaign
from characters.models import Status
from sessions.engine.facts import Who


class Names:
    """Today's names of those who have served. Namesakes are numbered, oldest file first, the same on every page."""

    def __init__(self, campaign: Campaign) -> None:
        served = campaign.characters.filter(is_npc=False).exclude(status=Status.RESERVE)
        names = dict(served.order_by("pk").values_list("pk", "name"))
        bearers, so_far = Counter(names.values()), Counter[str]()
        self._today: dict[int | None, Who] = {}
        for pk, name in names.items():
            so_far[name] += 1
            self._today[pk] = Who(f"{name} ({so_far[name]})" if bearers[name] > 1 else name, pk)

    def today(self, who: Who) -> Who:
        """Equal for all the entries about one character, so it can be counted."""
        return self._today.get(who.id, who)

    def of(self, people: Iterable[Who]) -> list[str]:
        """Each once, in order."""
        return [who.name for who in dict.fromkeys(map(self.today, people))]
