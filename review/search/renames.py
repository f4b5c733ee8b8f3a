"""Pages show a `[[Name]]` as it is called today, and so the search reads it.

`story.links` and `story.mentions` do that for a page's few texts. This does it for all of them, and only goes through
those in which a name has changed.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

from campaigns.house import HouseRules
from campaigns.models import Campaign
from core.text import fold
from story import marks

# Pairs of a folded name, as it was written, and today's name.
Changes = tuple[tuple[str, str], ...]

_fold = lru_cache(maxsize=4096)(fold)


class Renames:
    def __init__(self, campaign: Campaign, read_names: Callable[[], Mapping[str, str]]) -> None:
        """`read_names` gives today's names by token, for only the things that the viewer knows of."""
        self._campaign, self._read_names = campaign, read_names

    @cached_property
    def _names(self) -> Mapping[str, str]:
        return self._read_names()

    def _changes(self, meanings: Iterable[tuple[str, Iterable[str]]]) -> Changes:
        changes = []
        for written, tokens in meanings:
            name = next(filter(None, map(self._names.get, tokens)), None)
            if name and _fold(name) != written:
                changes.append((written, name))
        return tuple(changes)

    @cached_property
    def _by_source(self) -> dict[str, Changes]:
        pins = self._campaign.pins.values_list("source", "meanings")
        return {source: changes for source, meanings in pins if (changes := self._changes(meanings.items()))}

    @property
    def entries(self) -> list[int]:
        """The numbers of the notes and comments that read differently now."""
        sources = (source.removesuffix(".text").partition("-") for source in self._by_source)
        return [int(number) for model, _dash, number in sources if model == "entry"]

    def in_note(self, source: str, text: str) -> str:
        """The source is a `mentions.Text`'s."""
        changes = self._by_source.get(source)
        return _reworded(text, changes, self._campaign.house) if changes else text

    def in_scene(self, links: Mapping[str, str], text: str) -> str:
        changes = self._changes((written, [token]) for written, token in links.items())
        return _reworded(text, changes, self._campaign.house) if changes else text


@lru_cache(maxsize=1024)
def _reworded(text: str, changes: Changes, house: HouseRules) -> str:
    today = {written: name for written, name in changes if marks.can_be_a_name(name, house)}
    return marks.with_names(text, house, lambda name: today.get(fold(name), name))
