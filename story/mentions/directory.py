"""What the names in some texts stand for, and what each viewer gets of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from django.db.models import Model
from django.template.loader import render_to_string

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from campaigns.powers import NAME_LENGTH
from core.prose import Linked
from core.text import fold
from sessions.engine import lines
from sessions.engine.lines import LogLine
from story import marks
from story.mentions import targets
from story.mentions.targets import Target
from story.mentions.texts import Text, fields_of
from story.models import Dossier

# By folded name, the tokens of all that bore it, of which a viewer gets the first that they know.
Meanings = dict[str, list[str]]
# A text with more unknown names than this offers only the first of them.
MAX_OFFERED = 30


@dataclass(frozen=True)
class Offering(Linked):
    """For a GM, who can make a dossier of a name that is nothing yet."""

    unknown: frozenset[str] = frozenset()

    def draw(self, name: str, words: str) -> str:
        if fold(name) not in self.unknown:
            return super().draw(name, words)
        values = {"name": name, "words": words, "kinds": Dossier.Kind.choices}
        return render_to_string("story/unknown_name.html", values).strip()


class Directory:
    """It holds secrets. Once it is read, it runs no query."""

    def __init__(self, found: Iterable[Target] = (), pins: Mapping[str, Meanings] | None = None) -> None:
        self._pins = pins or {}
        self._by_token = {one.token: one for one in found}
        self._by_name: dict[str, list[Target]] = defaultdict(list)
        for one in self._by_token.values():
            self._by_name[fold(one.name)].append(one)

    @classmethod
    def read(cls, campaign: Campaign, texts: Iterable[Text]) -> Self:
        """In five queries at most, and in none if the texts name nothing."""
        naming = {text.source: text for text in texts if text.names(campaign.house)}
        names = {name for text in naming.values() for name in text.names(campaign.house)}
        if not names:
            return cls()
        rows = campaign.pins.filter(source__in=naming) if len(naming) <= targets.MAX_LISTED else campaign.pins.all()
        pins = dict(rows.values_list("source", "meanings"))
        tokens = {token for meanings in pins.values() for meant in meanings.values() for token in meant}
        return cls(targets.read(campaign, names, tokens), pins)

    def bearers(self, text: Text, name: str) -> list[Target]:
        """All that a folded name may stand for in that text, whoever knows of them."""
        pinned = self._pins.get(text.source, {}).get(name, ())
        return [self._by_token[token] for token in pinned if token in self._by_token] or self._by_name.get(name, [])

    def find(self, viewer: Viewer, text: Text, name: str) -> Target | None:
        return next((one for one in self.bearers(text, fold(name)) if one.is_known_to(viewer)), None)

    def leads_to(self, viewer: Viewer, text: Text, name: str, tokens: Collection[str]) -> bool:
        """`name` is folded."""
        return next((one.token in tokens for one in self.bearers(text, name) if one.is_known_to(viewer)), False)

    def linked(self, viewer: Viewer, text: Text) -> Linked:
        """With today's names. For a player, nothing is left of any other name but its words."""
        house = viewer.campaign.house
        if not text.names(house):
            return Linked(text.body)
        urls: dict[str, str] = {}
        unknown: list[str] = []

        def shown(mark: marks.Name) -> marks.Name | str:
            if target := self.find(viewer, text, mark.name):
                mark = _today(mark, target, viewer)
                urls[fold(mark.name)] = target.address(viewer)
            elif not viewer.is_gm:
                return mark.label or mark.name
            elif len(mark.name) <= NAME_LENGTH:
                unknown.append(fold(mark.name))
            return mark

        body = marks.reworded(text.body, house, shown)
        if unknown:
            return Offering(body, tuple(urls.items()), frozenset(unknown[:MAX_OFFERED]))
        return Linked(body, () if viewer.role == Role.SCREEN else tuple(urls.items()))

    def to_edit(self, viewer: Viewer, text: Text, *, is_read_by_players: bool = False) -> str:
        """With today's names. Players must not learn a hidden thing's new name just because the text was saved."""

        def shown(mark: marks.Name) -> marks.Name:
            target = self.find(viewer, text, mark.name)
            today = _today(mark, target, viewer) if target else mark
            is_telling = target and is_read_by_players and not target.is_public and today != mark
            return replace(today, label=mark.label or mark.name) if is_telling else today

        return marks.reworded(text.body, viewer.campaign.house, shown)

    def seen_by(self, viewer: Viewer, whole: Sequence[LogLine]) -> list[LogLine]:
        """As `lines.seen_by`, with the links of notes and comments."""
        house = viewer.campaign.house
        texts = {text.source: text for text in Text.of_lines(whole) if text.names(house)}

        def with_its_links(line: LogLine) -> LogLine:
            text = texts.get(Text.of_entry(line.sequence, "").source)
            if not (text or line.annotations):
                return line
            comments = tuple(map(with_its_links, line.annotations))
            return replace(line, linked=self.linked(viewer, text) if text else None, annotations=comments)

        seen = lines.seen_by(viewer, whole)
        return list(map(with_its_links, seen)) if texts else seen


def _today(mark: marks.Name, target: Target, viewer: Viewer) -> marks.Name:
    is_renamed = fold(target.name) != fold(mark.name) and marks.can_be_a_name(target.name, viewer.campaign.house)
    return replace(mark, name=target.name) if is_renamed else mark


def linked(viewer: Viewer, row: Model, field: str) -> Linked:
    """For one text. For several, read one `Directory`."""
    text = Text.of(row, field)
    return Directory.read(viewer.campaign, [text]).linked(viewer, text)


def is_read_by_players(row: Model, field: str) -> bool:
    return isinstance(row, Dossier) and field == "text" and bool(row.is_public or row.confided_to)


def to_edit(viewer: Viewer, row: Model, field: str) -> str:
    text = Text.of(row, field)
    directory = Directory.read(viewer.campaign, [text])
    return directory.to_edit(viewer, text, is_read_by_players=is_read_by_players(row, field))


def bring_up_to_date(campaign: Campaign, rows: Iterable[Model]) -> None:
    """Puts today's names in these rows' texts, for the GM's paper or file. The rows must not be saved afterwards."""
    texts = [(row, field, Text.of(row, field)) for row in rows for field in fields_of(row)]
    directory, gm = Directory.read(campaign, [text for *_where, text in texts]), Viewer(campaign, Role.OWNER)
    for row, field, text in texts:
        setattr(row, field, directory.to_edit(gm, text, is_read_by_players=is_read_by_players(row, field)))


def with_links(viewer: Viewer, whole: Sequence[LogLine]) -> list[LogLine]:
    """What that viewer sees of some whole lines."""
    return Directory.read(viewer.campaign, Text.of_lines(whole)).seen_by(viewer, whole)
