"""Keeping each name's meaning when its text is edited, or when something is renamed.

A name stands for what bears it today, until a `Pin` says otherwise. So a text needs no registering, wherever it comes
from, and a rename rewrites none of them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model

from campaigns.access import Role, Viewer
from campaigns.models import Campaign
from characters.models import Character
from core.forms import too_long
from core.models import token_of
from core.text import fold
from sessions.engine.move import Move
from story import marks
from story.mentions.directory import Directory, Meanings, is_read_by_players
from story.mentions.texts import Text, all_texts, fields_of
from story.merging import merge_text, started_from
from story.models import Dossier, Notebook, Pin


def _meanings(directory: Directory, author: Viewer, text: Text, names: Iterable[str]) -> Meanings:
    """Only what its author knows of: a player's guess must not follow a hidden thing through a rename."""
    found = {name: [one.token for one in directory.bearers(text, name) if one.is_known_to(author)] for name in names}
    return {name: tokens for name, tokens in found.items() if tokens}


def pin(campaign: Campaign, meanings: Mapping[str, Meanings]) -> None:
    """By source. It is outside the log, and leaves alone a name that is pinned already."""
    if not (meanings := {source: meant for source, meant in meanings.items() if meant}):
        return
    rows = {row.source: row for row in campaign.pins.all() if row.source in meanings}
    for source, row in rows.items():
        if not meanings[source].keys() <= row.meanings.keys():
            Pin.objects.filter(pk=row.pk).update(meanings=meanings[source] | row.meanings)
    new = [source for source in meanings if source not in rows]
    Pin.objects.bulk_create(Pin(campaign=campaign, source=source, meanings=meanings[source]) for source in new)


def pin_among(campaign: Campaign, rows: Collection[Model]) -> None:
    """For rows that come together, as in a mission file: their texts mean each other, rather than older namesakes."""
    bearers = defaultdict(list)
    named = [row for row in rows if isinstance(row, Dossier | Character)]
    for row in sorted(named, key=lambda one: isinstance(one, Character)):
        bearers[fold(row.name)].append(token_of(row))
    texts = (Text.of(row, field) for row in rows for field in fields_of(row))
    names = {text.source: text.names(campaign.house) & bearers.keys() for text in texts}
    pin(campaign, {source: {name: bearers[name] for name in some} for source, some in names.items()})


def before_renaming(campaign: Campaign, old: str, new: str) -> None:
    """The new name is pinned too, for whatever bears it already, as in the middle of a swap."""
    names, house = {fold(old), fold(new)}, campaign.house
    found = [(row, text) for row, text in all_texts(campaign) if names & text.names(house)]
    directory, meanings = Directory.read(campaign, [text for _row, text in found]), {}
    for row, text in found:
        author = Viewer(campaign, Role.PLAYER, row.seat) if isinstance(row, Notebook) else Viewer(campaign, Role.OWNER)
        meanings[text.source] = _meanings(directory, author, text, names & text.names(house))
    pin(campaign, meanings)


class Revision:
    """An edit of a saved row's text. `base`, `current` and `mine` all have today's names."""

    def __init__(self, move: Move, row: Model, field: str, typed: str, seen: Mapping[str, Any] | None) -> None:
        self._move, self._text = move, Text.of(row, field)
        self._directory = Directory.read(move.campaign, [self._text])

        def today(body: str) -> str:
            text, is_read = self._text._replace(body=body), is_read_by_players(row, field)
            return self._directory.to_edit(move.viewer, text, is_read_by_players=is_read)

        self.current = today(self._text.body)
        self.base, self.mine = started_from(seen, field, self.current), typed
        if self.base == self._text.body != self.current:  # Something was renamed while the editor was open.
            self.base, self.mine = self.current, today(typed)

    def keep_meanings(self, edited: str) -> None:
        """Before `edited` is stored. In it, a thing's former name is free again; undo gives the old pins back."""
        move, text, house = self._move, self._text, self._move.campaign.house
        before = _meanings(self._directory, move.viewer, text, text.names(house))
        pin(move.campaign, {text.source: before})
        if row := move.campaign.pins.filter(source=text.source).first():
            after = {}
            for name, tokens in row.meanings.items():
                target = self._directory.find(move.viewer, text, name)
                after[fold(target.name) if target and marks.can_be_a_name(target.name, house) else name] = tokens
            names = Text(text.source, edited).names(house)
            move.change(row, meanings={name: tokens for name, tokens in after.items() if name in names})


def merge(move: Move, row: Model, field: str, typed: str, seen: Mapping[str, Any] | None, limit: int) -> str:
    """The text to store, with what was written since `seen` merged in."""
    revision = Revision(move, row, field, typed, seen)
    # `seen` can be of any length, and a merge is slow on a long text.
    merged = merge_text(revision.base[: 2 * limit], revision.current, revision.mine)
    if merged == revision.current:
        return str(getattr(row, field))
    if len(merged) > limit:
        raise ValidationError(too_long(merged, limit))
    revision.keep_meanings(merged)
    return merged
